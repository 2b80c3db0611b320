name: Gemini CLI
aliases: [gemini]
ids: { skills: gemini-cli, add-mcp: gemini-cli, cap: gemini-cli }
sources: [geminicli.com/docs/tools/mcp-server, "google-gemini/gemini-cli: docs/cli/skills.md"]
skills:
  user: ~/.gemini/skills
  project: .gemini/skills
  also: [~/.agents/skills, .agents/skills]
mcp:
  user: ~/.gemini/settings.json
  project: .gemini/settings.json
  format: jsonc
  shared: true
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { httpUrl: "{url}", headers: "{headers}" }
  sse: { url: "{url}", headers: "{headers}" }
hooks: { user: ~/.gemini/settings.json, project: .gemini/settings.json }
commands: { user: ~/.gemini/commands, project: .gemini/commands, endings: [.toml] }
subagents: { user: ~/.gemini/agents, project: .gemini/agents }
instructions: { user: ~/.gemini/GEMINI.md, project: GEMINI.md }
manifest: gemini-extension.json
plugins: { user: ~/.gemini/extensions }
settings:
  - user: ~/.gemini/trustedFolders.json
    sample: { /srv/app: TRUST_FOLDER }
