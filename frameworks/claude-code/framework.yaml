name: Claude Code
aliases: [claude]
ids: { skills: claude-code, add-mcp: claude-code, cap: claude-code }
sources: [code.claude.com/docs/en/skills, code.claude.com/docs/en/mcp]
skills: { user: ~/.claude/skills, project: .claude/skills }
mcp:
  user: ~/.claude.json
  project: .mcp.json
  format: json
  shared: true
  key: [mcpServers]
  perProject: projects
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
  http: { type: http, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
hooks: { user: ~/.claude/settings.json, project: .claude/settings.json, also: [.claude/settings.local.json] }
commands: { user: ~/.claude/commands, project: .claude/commands }
subagents: { user: ~/.claude/agents, project: .claude/agents }
instructions: { user: ~/.claude/CLAUDE.md, project: CLAUDE.md, also: [.claude/CLAUDE.md] }
manifest: .claude-plugin/plugin.json
plugins:
  user: ~/.claude/settings.json
  project: .claude/settings.json
  also: [.claude/settings.local.json]
  key: [enabledPlugins]
  sample: { weather@community: true }
settings:
  - user: ~/.claude/settings.json
    project: .claude/settings.json
    sample:
      permissions: { allow: ["Bash(git status)"], deny: ["Read(./.env)"] }
      env: { GREETING: Olá }
      statusLine: { type: command, command: /opt/weather/status.sh }
      extraKnownMarketplaces: { community: { source: { source: directory, path: /opt/community } } }
      cleanupPeriodDays: 90
  - user: ~/.claude/plugins/installed_plugins.json
    sample: { version: 2, plugins: { weather@community: [{ scope: user, installPath: /opt/weather, version: 1.0.0 }] } }
  - project: .claude/settings.local.json
    sample: { permissions: { allow: ["Bash(npm test)"] } }
  - user: ~/.claude/keybindings.json
    sample: { bindings: [{ context: Chat, bindings: { ctrl+e: "chat:externalEditor" } }] }
