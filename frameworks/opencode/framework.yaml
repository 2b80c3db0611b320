name: OpenCode
ids: { skills: opencode, add-mcp: opencode, cap: opencode }
sources: ["anomalyco/opencode: mcp-servers.mdx"]
skills:
  user: ~/.config/opencode/skills
  project: .opencode/skills
  also:
    [
      ~/.config/opencode/skill,
      ~/.opencode/skills,
      .opencode/skill,
      ~/.agents/skills,
      .agents/skills,
      ~/.claude/skills,
      .claude/skills,
    ]
mcp:
  user: ~/.config/opencode/opencode.json
  project: opencode.json
  also: [~/.config/opencode/opencode.jsonc, opencode.jsonc]
  format: jsonc
  shared: true
  key: [mcp]
  stdio: { type: local, command: "{argv}", environment: "{env}" }
  http: { type: remote, url: "{url}", headers: "{headers}" }
  sse: { type: remote, url: "{url}", headers: "{headers}" }
scripts:
  user: ~/.config/opencode/plugins
  project: .opencode/plugins
  also: [~/.config/opencode/plugin, .opencode/plugin]
  key: plugin
commands:
  user: ~/.config/opencode/commands
  project: .opencode/commands
  also: [~/.config/opencode/command, .opencode/command]
subagents:
  user: ~/.config/opencode/agents
  project: .opencode/agents
  also: [~/.config/opencode/agent, .opencode/agent]
instructions: { user: ~/.config/opencode/AGENTS.md, project: AGENTS.md }
plugins: { user: ~/.config/opencode/opencode.json, project: opencode.json, key: [plugin], sample: [./weather.js] }
settings:
  - user: ~/.config/opencode/tui.json
    sample: { theme: rosepine }
  - user: ~/.local/share/opencode/auth.json
    sample: { example: { type: api, key: dummy } }
