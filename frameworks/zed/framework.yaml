name: Zed
ids: { skills: zed, add-mcp: zed, cap: zed }
sources:
  - "zed-industries/zed: crates/paths/src/paths.rs"
  - "zed-industries/zed: docs/src/ai/mcp.md"
  - "zed-industries/zed: docs/src/ai/skills.md"
unconfirmed: The flat entry rests on a copy of the vendor's page (an older one nests it under `command`); the project paths and the remote entry on third parties.
skills:
  user: ~/.agents/skills
  project: .agents/skills
mcp:
  user:
    linux: ~/.config/zed/settings.json
    darwin: ~/.config/zed/settings.json
    win32: ~/AppData/Roaming/Zed/settings.json
  project: .zed/settings.json
  format: jsonc
  shared: true
  key: [context_servers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
  http: { url: "{url}", headers: "{headers}" }
