name: a conversation keeps its history, and the next start has none
subject: .
install: false
steps:
  - conversation:
      - prompt: Work this out.
        model: [{ shell: "echo pine$((40 + 2))" }]
      - prompt: What came out?
        expect: { seen: pine42 }
  - prompt: Start again.
    expect: { seen: { lacks: pine42 } }
