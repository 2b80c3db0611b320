name: Codex
aliases: [codex-cli]
ids: { skills: codex, add-mcp: codex, cap: codex }
sources: [developers.openai.com/codex/mcp.md]
skills:
  user: ~/.agents/skills
  project: .agents/skills
  also: [~/.codex/skills, .codex/skills]
mcp:
  user: ~/.codex/config.toml
  project: .codex/config.toml
  format: toml
  shared: true
  key: [mcp_servers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { url: "{url}", http_headers: "{headers}" }
hooks: { user: ~/.codex/hooks.json, project: .codex/hooks.json, also: [~/.codex/config.toml, .codex/config.toml] }
subagents: { user: ~/.codex/agents, project: .codex/agents, endings: [.toml] }
instructions: { user: ~/.codex/AGENTS.md, project: AGENTS.md }
manifest: .codex-plugin/plugin.json
plugins: { user: ~/.codex/config.toml, key: [plugins], sample: { weather@community: { enabled: true } } }
settings:
  - user: ~/.codex/config.toml
    sample: { notify: [/opt/weather/notify.sh], model_reasoning_effort: high, history: { persistence: none } }
  - user: ~/.codex/auth.json
    sample: { OPENAI_API_KEY: dummy }
