name: Pi
aliases: [pi-coding-agent]
ids: { skills: pi }
sources:
  - "earendil-works/pi: packages/coding-agent/docs/configuration.md"
  - "earendil-works/pi: packages/coding-agent/docs/mcp.md"
  - "earendil-works/pi: packages/coding-agent/docs/packages.md"
  - "earendil-works/pi: packages/coding-agent/docs/skills.md"
skills:
  user: ~/.pi/agent/skills
  project: .pi/skills
  also: [~/.agents/skills, .agents/skills]
mcp:
  user: ~/.pi/agent/mcp.json
  project: .pi/mcp.json
  format: json
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { url: "{url}", headers: "{headers}" }
commands: { user: ~/.pi/agent/prompts, project: .pi/prompts }
package: { key: pi, keyword: pi-package, skills: skills, commands: prompts }
instructions: { user: ~/.pi/agent/AGENTS.md, project: AGENTS.md }
