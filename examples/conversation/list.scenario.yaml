name: a list is written, edited and read back
subject: .
install: false
steps:
  - conversation:
      - prompt: Start a shopping list.
        model:
          - { write: list.txt, content: "milk\nbread\n", expect: { blocked: false } }
      - prompt: Make it eggs instead of bread.
        model:
          - { edit: list.txt, old: bread, new: eggs, expect: { blocked: false } }
      - prompt: What is on the list?
        model:
          - { read: list.txt, expect: { blocked: false, result: { contains: [milk, eggs], lacks: bread } } }
        expect:
          files:
            list.txt: { equals: "milk\neggs" }
