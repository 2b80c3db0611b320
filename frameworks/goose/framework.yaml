name: Goose
ids: { skills: goose, add-mcp: goose, cap: goose }
sources:
  - "block/goose: guides/config-files.md"
  - "aaif-goose/goose: documentation/docs/guides/context-engineering/using-skills.md"
skills:
  user: ~/.agents/skills
  project: .agents/skills
  also: [~/.config/goose/skills, ~/.config/agents/skills, ~/.claude/skills, .goose/skills, .claude/skills]
mcp:
  user:
    linux: ~/.config/goose/config.yaml
    darwin: ~/.config/goose/config.yaml
    win32: ~/AppData/Roaming/Block/goose/config/config.yaml
  format: yaml
  shared: true
  key: [extensions]
  stdio: { type: stdio, name: "{name}", enabled: true, cmd: "{command}", args: "{args}", envs: "{env}" }
