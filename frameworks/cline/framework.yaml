name: Cline
aliases: [cline-cli]
ids: { skills: cline, add-mcp: cline-cli, cap: cline }
sources:
  - docs.cline.bot/getting-started/config
  - "cline/cline: docs/customization/skills.mdx"
  - "cline/cline: docs/mcp/mcp-overview.mdx"
  - "cline/cline: apps/vscode/src/core/storage/skill-directories.ts"
skills:
  user: ~/.cline/skills
  project: .cline/skills
  also: [~/.agents/skills, .agents/skills, .clinerules/skills, .claude/skills]
mcp:
  user: ~/.cline/data/settings/cline_mcp_settings.json
  format: json
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}", cwd: "{cwd}" }
  http: { type: streamableHttp, url: "{url}", headers: "{headers}" }
  sse: { type: sse, url: "{url}", headers: "{headers}" }
# Folders of scripts, each named after its event.
hooks: { user: ~/.cline/hooks, project: .cline/hooks }
commands: { user: ~/.cline/workflows, project: .cline/workflows, also: [.clinerules/workflows] }
subagents: { user: ~/.cline/agents, project: .cline/agents, endings: [.yml, .yaml] }
instructions: { user: ~/.cline/rules/instructions.md, project: AGENTS.md, also: [~/.agents/AGENTS.md] }
plugins: { user: ~/.agents/plugins }
settings:
  - user: ~/.cline/data/settings/providers.json
    sample: { version: 1, lastUsedProvider: ollama }
