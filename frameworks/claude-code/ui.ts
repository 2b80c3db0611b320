import type { AgentStart, Ui } from '../../src/agents/driver.ts';
import { endingWith } from '../../src/agents/hook-behaviour.ts';
import { allowedTools, modelFlag } from './flags.ts';
import { hookBehaviour } from './hooks.ts';

const manual = (start: AgentStart) => ['claude', '--permission-mode', 'default', ...modelFlag(start)];

export const ui: Ui = {
  argv: (start) => [...manual(start), ...allowedTools(start)],
  asking: { argv: manual },
  overrides: [
    "--permission-mode default: its automatic mode has Anthropic's servers check each action",
    "its first-run dialogs are answered: the project, the dummy key and the project's servers are trusted",
  ],
  settings: ({ home, project }) => [
    { file: `${home}/.claude.json`, path: ['hasCompletedOnboarding'], value: true },
    { file: `${home}/.claude.json`, path: ['projects', project, 'hasTrustDialogAccepted'], value: true },
    { file: `${home}/.claude.json`, path: ['customApiKeyResponses', 'approved'], value: ['dummy'] },
    { file: `${home}/.claude/settings.json`, path: ['enableAllProjectMcpServers'], value: true },
  ],
  box: /^─{20}.*\n❯(.*)\n(?: .*\n)*─{20}/m,
  // Its UI runs subagents in the background, and stands idle while it waits for them.
  busy: /─\n.*esc to interrupt|Waiting for \d+ background agent(?![\s\S]*\n● )/,
  refusal: /Unknown (command|skill)|blocked by hook/,
  question: /^─{20}.*\n(?:[^─\n].*\n|\n)*? *❯ 1\. Yes/m,
  differs: () => ({ hookBehaviour: endingWith('prompt_input_exit', hookBehaviour) }),
};
