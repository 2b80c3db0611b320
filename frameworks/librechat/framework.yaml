name: LibreChat
ids: { cap: librechat }
sources:
  - librechat.ai/docs/features/mcp
# The project is the folder that it is deployed from.
mcp:
  project: librechat.yaml
  format: yaml
  shared: true
  key: [mcpServers]
  stdio: { command: "{command}", args: "{args}", env: "{env}" }
