name: a command runs only if the user allows it
subject: .
install: false
steps:
  - conversation:
      - prompt: Make two files.
        model:
          - { shell: touch yes.txt, expect: { asked: true } }
          - { shell: touch no.txt, approve: false, expect: { asked: true, blocked: true } }
        expect:
          files: { yes.txt: true, no.txt: false }
