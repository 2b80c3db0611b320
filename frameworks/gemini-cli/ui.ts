import type { AgentStart } from '../../src/agents/driver.ts';
import type { Ui } from '../../src/agents/ui.ts';

const gemini = ({ model }: AgentStart) => ['gemini', ...(model ? ['-m', model] : [])];

export const ui: Ui = {
  argv: (start) => [...gemini(start), '--approval-mode', 'yolo'],
  asking: { argv: gemini },
  box: /^ [*>] (.*)\n(?:.*\n){0,3}? workspace \(\/directory\)/m,
  busy: /^ \S .*\(esc to cancel, |Executing Hooks?/m,
  question: /^(?:│.*\n)*│ ● 1\. Allow once/m,
  exit: '/quit',
};
