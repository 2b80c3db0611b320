import type { Ui } from '../../src/agents/driver.ts';

export const ui: Ui = {
  // Its daemon would copy 400 MB into the home, and outlive the UI.
  argv: ({ project }) => [
    ...['codex', '--no-daemon', '--dangerously-bypass-hook-trust'],
    ...['-c', `projects={${JSON.stringify(project)}={trust_level="trusted"}}`],
  ],
  overrides: ['--no-daemon: one process instead of three'],
  box: /^─{20}.*\n›(.*)\n(?: .*\n)*─{20}/m,
  ready: / default · /,
  busy: /^\S .*\(.*esc to interrupt\)/m,
  question: /^ +Would you like to .*\n(?:.*\n)*?› 1\. Yes/m,
  refusal: /Unrecognized command/,
};
