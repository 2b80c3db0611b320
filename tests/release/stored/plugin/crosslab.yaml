frameworks: [claude-code]
prepare:
  - [sh, -c, echo built > built.txt]
env: { GREETING: hello }
start: {}
calls:
  - { tool: hello/greet, args: { name: Ada }, expect: "Well met, Ada." }
shell:
  - { run: git push --force, blocked: true }
  - { run: echo fine }
expectedFailures:
  - { framework: codex, part: "server:hello", check: advertised, reason: Codex leaves the root variable as it is }
evals:
  - { name: notes, prompt: Write the notes., trigger: true, part: "skill:release-notes", text: Added, minRate: 0.6 }
  - { prompt: Save them., files: { NOTES.md: [Added] } }
