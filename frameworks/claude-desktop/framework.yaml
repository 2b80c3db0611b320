name: Claude Desktop
ids: { add-mcp: claude-desktop, cap: claude-desktop }
sources:
  - "modelcontextprotocol/modelcontextprotocol: docs/docs/develop/connect-local-servers.mdx"
unconfirmed: The source gives no Linux path. The one here is the same folder name under `~/.config`.
lacks: [skills]
mcp:
  user:
    linux: ~/.config/Claude/claude_desktop_config.json
    darwin: ~/Library/Application Support/Claude/claude_desktop_config.json
    win32: ~/AppData/Roaming/Claude/claude_desktop_config.json
  format: json
  shared: true
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
