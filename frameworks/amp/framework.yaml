name: Amp
sources:
  - "sourcegraph/amp-examples-and-guides: guides/cli/README.md"
  - "sourcegraph/amp-examples-and-guides: guides/mcp/amp-mcp-setup-guide.md"
unconfirmed: The project file and the Windows path rest on third parties.
mcp:
  user: ~/.config/amp/settings.json
  project: .amp/settings.json
  format: json
  shared: true
  key: [amp.mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
