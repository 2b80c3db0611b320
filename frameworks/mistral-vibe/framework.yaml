name: Mistral Vibe
aliases: [vibe]
ids: { skills: mistral-vibe }
sources:
  - "mistralai/mistral-vibe: README.md"
skills:
  user: ~/.vibe/skills
  project: .vibe/skills
  also: [~/.agents/skills, .agents/skills]
mcp:
  user: ~/.vibe/config.toml
  project: .vibe/config.toml
  format: toml
  shared: true
  key: [mcp_servers]
  list: true
  stdio: { name: "{name}", transport: stdio, command: "{command}", args: "{args}", env: "{env}" }
  http: { name: "{name}", transport: streamable-http, url: "{url}", headers: "{headers}" }
