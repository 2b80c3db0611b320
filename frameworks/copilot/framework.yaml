name: GitHub Copilot CLI
aliases: [github-copilot, github-copilot-cli, copilot-cli]
ids: { skills: github-copilot, add-mcp: github-copilot-cli, cap: copilot }
sources: ["github/docs: add-mcp-servers.md", "github/docs: about-agent-skills.md"]
skills:
  user: ~/.copilot/skills
  project: .github/skills
  also: [~/.agents/skills, .agents/skills, .claude/skills]
mcp:
  user: ~/.copilot/mcp-config.json
  project: .mcp.json
  format: json
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { type: http, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
hooks:
  user: ~/.copilot/hooks/hooks.json
  project: .github/hooks/hooks.json
  also: [~/.copilot/hooks/*.json, .github/hooks/*.json]
  flat: true
  beside: { version: 1 }
commands: { also: [.claude/commands] }
subagents: { user: ~/.copilot/agents, project: .github/agents }
instructions: { user: ~/.copilot/copilot-instructions.md, project: .github/copilot-instructions.md }
manifest: plugin.json
plugins: { user: ~/.copilot/settings.json, key: [enabledPlugins], sample: { weather@community: true } }
settings:
  - user: ~/.copilot/settings.json
    sample: { banner: never, allowedUrls: [docs.example.com] }
  - user: ~/.copilot/config.json
    sample: { trustedFolders: [/srv/app] }
