import type { Ui } from '../../src/agents/driver.ts';

export const ui: Ui = {
  argv: () => ['opencode', '--auto'],
  asking: { argv: () => ['opencode'], env: { OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask' }) } },
  // A side bar may stand to the right of the box.
  box: /┃.*\n *┃(.{0,100}).*\n *┃.*\n *┃ +\S.* · .*\n *╹/,
  busy: /╹▀.*\n.* esc (again to )?interrupt/,
  question: /Permission required.*\n[^╹]*?Allow once/,
};
