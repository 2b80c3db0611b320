# Where Crush 0.46 reads each kind of part. `~/` is the user's home; any other path is in their project.
name: Crush
skills:
  user: ~/.config/crush/skills
  also: [~/.config/agents/skills]
mcp:
  user: ~/.config/crush/crush.json
  project: crush.json
  format: json
  key: [mcp]
  stdio: { type: stdio, command: "{command}", args: "{args}", env: "{env}" }
  http: { type: http, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
instructions: { project: AGENTS.md }
