name: the model runs a command, and writes, edits and reads a file
subject: .
install: false
files: { old.txt: "was here\n" }
steps:
  - prompt: Do these things.
    model:
      - { shell: "echo pine$((40 + 2))", expect: { blocked: false, result: pine42 } }
      - { write: new/list.txt, content: "milk\nbread\n", expect: { blocked: false } }
      - { write: old.txt, content: "replaced\n", expect: { blocked: false } }
      - { edit: new/list.txt, old: bread, new: eggs, expect: { blocked: false } }
      - { read: new/list.txt, expect: { blocked: false, result: { contains: eggs, lacks: bread } } }
    expect:
      files:
        new/list.txt: { equals: "milk\neggs" }
        old.txt: { equals: replaced }
