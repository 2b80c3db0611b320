import type { Ui } from '../../src/agents/driver.ts';

export const ui: Ui = {
  argv: () => ['qwen', '--approval-mode', 'yolo'],
  // Otherwise the first prompt goes out without the servers' tools.
  env: { QWEN_CODE_LEGACY_MCP_BLOCKING: '1' },
  box: /^─{20}.*\n[*>] (.*)\n(?: .*\n)*─{20}/m,
  busy: /^ +[\u2800-\u28ff] .*esc to cancel\)|^ +Enter to steer · /m,
  question: /^ +\? .*\n(?:.*\n)*? +› 1\. Yes/m,
  refusal: /Unknown command/,
  exit: '/quit',
};
