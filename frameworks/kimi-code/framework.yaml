name: Kimi Code
aliases: [kimi]
ids: { skills: kimi-code-cli, add-mcp: kimi-code }
sources:
  - "MoonshotAI/kimi-code: docs/en/customization/mcp.md"
  - "MoonshotAI/kimi-code: docs/en/customization/skills.md"
skills:
  user: ~/.kimi-code/skills
  project: .kimi-code/skills
  also: [~/.agents/skills, .agents/skills]
mcp:
  user: ~/.kimi-code/mcp.json
  project: .kimi-code/mcp.json
  also: [.mcp.json]
  format: json
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { url: "{url}", headers: "{headers}" }
  sse: { transport: sse, url: "{url}", headers: "{headers}" }
# No project file: hooks are read from the user's config alone.
hooks: { user: ~/.kimi-code/config.toml }
subagents:
  user: ~/.kimi-code/agents
  project: .kimi-code/agents
  also: [~/.agents/agents, .agents/agents]
instructions:
  user: ~/.kimi-code/AGENTS.md
  project: AGENTS.md
  also: [~/.agents/AGENTS.md, .kimi-code/AGENTS.md]
settings:
  - user: ~/.kimi-code/config.toml
    sample: { telemetry: false, providers: { mine: { type: openai, api_key: dummy } } }
