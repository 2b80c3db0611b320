name: Pi
aliases: [pi-coding-agent]
ids: { skills: pi }
sources:
  - "earendil-works/pi: packages/coding-agent/docs/configuration.md"
  - "earendil-works/pi: packages/coding-agent/docs/extensions.md"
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
scripts:
  user: ~/.pi/agent/extensions
  project: .pi/extensions
  events:
    session_start: SessionStart
    before_agent_start: UserPromptSubmit
    tool_call: PreToolUse
    tool_result: PostToolUse
    session_shutdown: SessionEnd
    resources_discover:
    input:
    context:
    context_with_system:
    agent_start:
    agent_end:
    agent_before_settle:
    agent_settled:
    turn_start:
    turn_end:
    message_start:
    message_update:
    message_end:
    tool_execution_start:
    tool_execution_update:
    tool_execution_end:
    before_provider_headers:
    before_provider_request:
    after_provider_response:
    provider_stream_event:
    project_trust:
    mcp_servers_change:
    session_info_changed:
    session_before_switch:
    session_before_fork:
    session_before_compact:
    session_compact:
    session_compact_failed:
    session_before_tree:
    session_tree:
    ui_prompt_start:
    ui_prompt_end:
    cache_warming_decision:
    model_select:
    thinking_level_select:
    user_bash:
commands: { user: ~/.pi/agent/prompts, project: .pi/prompts }
package: { key: pi, keyword: pi-package, skills: skills, commands: prompts, scripts: extensions }
instructions: { user: ~/.pi/agent/AGENTS.md, project: AGENTS.md }
plugins: { user: ~/.pi/agent/settings.json, project: .pi/settings.json, key: [packages], sample: [/opt/weather] }
settings:
  - user: ~/.pi/agent/settings.json
    project: .pi/settings.json
    sample: { theme: dark, enabledModels: ["gpt-*"] }
  - user: ~/.pi/agent/auth.json
    sample: { example: { type: api_key, key: dummy } }
