@requires:hooks,skills
Feature: Every ready step

  Scenario: The agent
    Given the subject is installed
    When I ask "Hello."
    Then the skill "release-notes" is offered
    And the tool "hello/greet" is offered
    And the subagent "proofreader" is offered
    And the skill "no-such-skill" is not offered
    And the model sees "second Tuesday"
    And the model does not see "third Friday"
    When the model runs "git push --force"
    Then the command is blocked
    When the model runs "echo fine"
    Then the command is not blocked
    When the model runs exactly "echo ex''act"
    Then the result contains "exact"
    And the result does not contain "fine"
    When the model uses the skill "release-notes"
    Then the result contains "Group the commits"
    When the model calls the tool "hello/greet" with:
      """
      { "name": "Ada" }
      """
    Then the result contains "Well met, Ada."
    And a step of my own sees 1 result
    When the subject is removed
    Then nothing is left

  Scenario: The files
    Given "." is installed
    And a file "a.txt" containing "one"
    And a file "b.txt":
      """
      two
      """
    When I run "cat a.txt b.txt"
    Then the exit code is 0
    And the output contains "onetwo"
    And the output does not contain "three"
    And the file "a.txt" exists
    And the file "c.txt" does not exist
    And the file "b.txt" contains "two"
    And the file "b.txt" does not contain "one"
