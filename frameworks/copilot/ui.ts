import type { Ui } from '../../src/agents/driver.ts';
import { endingWith } from '../../src/agents/hook-behaviour.ts';
import { hookBehaviour } from './hooks.ts';

const prefixed = (name: string, plugin: string | undefined) => `/${plugin ? `${plugin}:` : ''}${name}`;

export const ui: Ui = {
  argv: () => ['copilot', '--allow-all-tools'],
  asking: { argv: () => ['copilot'] },
  box: /^─{20}.*\n❯(.*)\n(?: .*\n)*─{20}/m,
  // Until this hint takes the place of "Loading", a prompt goes out without the subagents.
  ready: / · \/ commands · /,
  busy: /─\n \S .*\besc\b/,
  refusal: /Unknown command/,
  question: /^(?:│.*\n)*│ ❯ 1\. Yes/m,
  differs: ({ skills }) => ({
    skills: { ...skills, typed: ({ name, plugin }) => prefixed(name, plugin) },
    commands: {
      syntax: 'markdown',
      placeholder: '$ARGUMENTS',
      prompt: ({ name, args, plugin }) => `${prefixed(name, plugin)} ${args}`,
    },
    hookBehaviour: endingWith('user_exit', hookBehaviour),
  }),
};
