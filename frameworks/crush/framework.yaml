name: Crush
ids: { skills: crush }
sources:
  - "charmbracelet/crush: README.md"
  - "charmbracelet/crush: docs/config/README.md"
  - "charmbracelet/crush: internal/config/load.go"
skills:
  user: ~/.config/crush/skills
  project: .crush/skills
  also: [~/.config/agents/skills, ~/.agents/skills, .agents/skills, ~/.claude/skills, .claude/skills, .cursor/skills]
# The vendor now prefers `crushrc`, a shell script, and still reads the JSON.
mcp:
  user: ~/.config/crush/crush.json
  project: crush.json
  also: [.crush.json]
  format: json
  shared: true
  key: [mcp]
  stdio: { type: stdio, command: "{command}", args: "{args}", env: "{env}" }
  http: { type: http, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
