name: Hermes Agent
aliases: [hermes-agent]
ids: { skills: hermes-agent, cap: hermes }
sources:
  - "NousResearch/hermes-agent: website/docs/guides/use-mcp-with-hermes.md"
  - "NousResearch/hermes-agent: mcp-config-reference.md"
unconfirmed: The skills folder rests on a copy of the vendor's page. On Windows the folder may be `~/AppData/Local/hermes`.
skills:
  user: ~/.hermes/skills
mcp:
  user: ~/.hermes/config.yaml
  format: yaml
  shared: true
  key: [mcp_servers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
  http: { url: "{url}", headers: "{headers}" }
