name: Factory Droid
aliases: [factory]
ids: { skills: droid }
sources:
  - "Factory-AI/factory: docs/cli/configuration/mcp.mdx"
  - "Factory-AI/factory: docs/cli/configuration/skills.mdx"
skills:
  user: ~/.factory/skills
  project: .factory/skills
  also: [.agent/skills, ~/.agents/skills, .agents/skills]
mcp:
  user: ~/.factory/mcp.json
  project: .factory/mcp.json
  format: json
  key: [mcpServers]
  stdio: { type: stdio, command: "{command}", args: "{args}", env: "{env}" }
  http: { type: http, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
hooks: { user: ~/.factory/settings.json, project: .factory/settings.json }
commands: { user: ~/.factory/commands, project: .factory/commands }
subagents: { user: ~/.factory/droids, project: .factory/droids }
instructions: { user: ~/.factory/AGENTS.md, project: AGENTS.md }
plugins:
  user: ~/.factory/settings.json
  project: .factory/settings.json
  key: [enabledPlugins]
  sample: { weather@community: true }
settings:
  - user: ~/.factory/settings.json
    project: .factory/settings.json
    sample: { cloudSessionSync: false, commandAllowlist: [ls, pwd] }
