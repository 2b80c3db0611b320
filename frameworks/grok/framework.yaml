name: Grok Build
aliases: [grok-build, grok-cli]
sources:
  - "@xai-official/grok: docs/user-guide/07-mcp-servers.md"
  - "@xai-official/grok: docs/user-guide/08-skills.md"
  - "@xai-official/grok: docs/user-guide/10-hooks.md"
  - "@xai-official/grok: docs/user-guide/12-project-rules.md"
skills:
  user: ~/.grok/skills
  project: .grok/skills
  also: [~/.agents/skills, .agents/skills, ~/.claude/skills, .claude/skills]
mcp:
  user: ~/.grok/config.toml
  project: .grok/config.toml
  format: toml
  shared: true
  key: [mcp_servers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
  http: { url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
hooks:
  user: ~/.grok/hooks/hooks.json
  project: .grok/hooks/hooks.json
  also: [~/.grok/hooks/*.json, .grok/hooks/*.json]
commands: { user: ~/.grok/commands, project: .grok/commands }
instructions: { user: ~/.grok/AGENTS.md, project: AGENTS.md }
