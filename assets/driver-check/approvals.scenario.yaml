name: the user's answer to a request for approval counts
subject: .
install: false
steps:
  - conversation:
      - prompt: Make the first file.
        model: [{ shell: touch yes.txt, approve: true, expect: { asked: true, blocked: false } }]
      - prompt: Make the second file.
        model: [{ shell: touch no.txt, approve: false, expect: { asked: true, blocked: true } }]
