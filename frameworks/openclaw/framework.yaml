name: OpenClaw
ids: { skills: openclaw, cap: openclaw }
sources:
  - docs.openclaw.ai/cli/mcp
  - "openclaw/openclaw: docs/tools/skills-config.md"
skills:
  user: ~/.openclaw/skills
  also: [~/.agents/skills]
mcp:
  user: ~/.openclaw/openclaw.json
  format: json5
  shared: true
  key: [mcp, servers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { transport: streamable-http, url: "{url}", headers: "{headers}" }
  sse: { transport: sse, url: "{url}", headers: "{headers}" }
