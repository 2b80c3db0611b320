name: helper
description: Helps with the task.
agent: claude
system_instructions: { content: Help. }
