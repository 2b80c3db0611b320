name: Qwen Code
aliases: [qwen]
ids: { skills: qwen-code, cap: qwen }
sources: ["QwenLM/qwen-code: docs/users/features/mcp.md", "QwenLM/qwen-code: docs/users/features/skills.md"]
skills:
  user: ~/.qwen/skills
  project: .qwen/skills
  also: [~/.agents/skills, .agents/skills]
mcp:
  user: ~/.qwen/settings.json
  project: .qwen/settings.json
  also: [.mcp.json]
  format: jsonc
  shared: true
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { httpUrl: "{url}", headers: "{headers}" }
  sse: { url: "{url}", headers: "{headers}" }
hooks: { user: ~/.qwen/settings.json, project: .qwen/settings.json }
commands: { user: ~/.qwen/commands, project: .qwen/commands, endings: [.md, .toml] }
subagents: { user: ~/.qwen/agents, project: .qwen/agents }
instructions: { user: ~/.qwen/QWEN.md, project: QWEN.md }
manifest: qwen-extension.json
plugins: { user: ~/.qwen/extensions }
settings:
  - user: ~/.qwen/trustedFolders.json
    sample: { /srv/app: TRUST_FOLDER }
