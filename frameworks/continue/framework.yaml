name: Continue
aliases: [continue-dev, cn]
ids: { skills: continue, cap: continue-dev }
sources: ["continuedev/continue: deep-dives/mcp.mdx", "continuedev/continue: loadMarkdownSkills.ts"]
skills:
  user: ~/.continue/skills
  project: .continue/skills
  also: [.claude/skills]
mcp:
  # No project file: the CLI does not load .continue/mcpServers/.
  user: ~/.continue/config.yaml
  format: yaml
  shared: true
  key: [mcpServers]
  list: true
  stdio: { name: "{name}", command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { name: "{name}", type: streamable-http, url: "{url}", requestOptions: { headers: "{headers}" } }
  sse: { name: "{name}", type: sse, url: "{url}", requestOptions: { headers: "{headers}" } }
instructions: { user: ~/.continue/rules/instructions.md, project: AGENTS.md }
settings:
  - user: ~/.continue/permissions.yaml
    sample: { allow: [Read], exclude: [Fetch] }
