name: Kilo Code
aliases: [kilo-code, kilocode]
ids: { skills: kilo, add-mcp: kilo-code }
sources:
  - "Kilo-Org/kilocode: packages/kilo-docs/pages/automate/mcp/using-in-cli.md"
  - "Kilo-Org/kilocode: packages/kilo-docs/pages/customize/skills.md"
  - "@kilocode/cli: its built-in skill kilo-config"
skills:
  user: ~/.kilo/skills
  project: .kilo/skills
  also:
    [
      ~/.agents/skills,
      .agents/skills,
      ~/.claude/skills,
      .claude/skills,
      ~/.config/kilo/skills,
      ~/.kilocode/skills,
      .kilocode/skills,
    ]
mcp:
  user: ~/.config/kilo/kilo.json
  project: kilo.json
  also: [~/.config/kilo/kilo.jsonc, ~/.config/kilo/config.json, kilo.jsonc, .kilo/kilo.json, .kilo/kilo.jsonc]
  format: jsonc
  shared: true
  key: [mcp]
  # Its schema has a `cwd`, which it drops when it reads the entry.
  stdio: { type: local, command: "{argv}", environment: "{env}" }
  http: { type: remote, url: "{url}", headers: "{headers}" }
  sse: { type: remote, url: "{url}", headers: "{headers}" }
scripts:
  user: ~/.config/kilo/plugins
  project: .kilo/plugins
  also: [~/.config/kilo/plugin, .kilo/plugin]
  key: plugin
commands:
  user: ~/.config/kilo/commands
  project: .kilo/commands
  also: [~/.config/kilo/command, .kilo/command]
subagents:
  user: ~/.config/kilo/agents
  project: .kilo/agents
  also: [~/.config/kilo/agent, .kilo/agent]
instructions: { user: ~/.config/kilo/AGENTS.md, project: AGENTS.md }
plugins: { user: ~/.config/kilo/kilo.json, project: kilo.json, key: [plugin], sample: [./weather.js] }
settings:
  - user: ~/.local/share/kilo/auth.json
    sample: { example: { type: api, key: dummy } }
