name: main
description: Does the task.
agent: claude
model: { name: anthropic/claude-sonnet-4-6, effort: low }
system_instructions: { mode: append, content: Be brief. }
tools: []
skills: []
subagents: [helper]
