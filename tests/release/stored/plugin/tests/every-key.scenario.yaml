name: every key
subject: ..
install: true
requires: [skills, servers, hooks, commands, subagents, instructions]
frameworks: [claude-code]
timeout: 170
env: { COLOUR: teal }
files:
  notes.txt: first
steps:
  - prompt: Prepare a release.
    model:
      - skill: release-notes
        expect: { result: Group the commits }
      - tool: hello/greet
        args: { name: Ada }
        expect: { result: { contains: "Well met, Ada.", lacks: stranger } }
      - shell: git push --force
        expect: { blocked: true, result: Forced pushes }
      - shell: echo "$COLOUR" > colour.txt
        expect: { blocked: false }
      - subagent: proofreader
        task: Read it.
        expect: { result: You are a proofreader }
      - say: Ready.
    expect:
      offered: [release-notes, hello/greet, proofreader]
      notOffered: no-such-skill
      seen: { matches: second Tuesday }
      files:
        colour.txt: { equals: teal }
        missing.txt: false
  - prompt: /bump 2.0.0
    expect:
      seen: { contains: Raise the version, lacks: "Well met, Ada." }
  - run: cat - notes.txt "$SUBJECT/built.txt"; echo oops >&2; exit 3
    stdin: piped
    expect: { exitCode: 3, stdout: [piped, first, built], stderr: oops }
  - uninstall: true
    expect:
      files: { notes.txt: true }
