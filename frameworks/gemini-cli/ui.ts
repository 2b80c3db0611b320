import type { AgentStart, Ui } from '../../src/agents/driver.ts';

const gemini = ({ model }: AgentStart) => ['gemini', ...(model ? ['-m', model] : [])];

export const ui: Ui = {
  argv: (start) => [...gemini(start), '--approval-mode', 'yolo'],
  asking: { argv: gemini },
  // Suggestions may stand between the box and the footer.
  box: /^─{20}.*\n(?:.*\n){1,3}? [*>] (.*)\n(?:.*\n)*? workspace \(\/directory\)/m,
  // Its header is drawn only once it has read its settings, which is also when it starts its session-start hooks.
  ready: /Gemini CLI v\d/,
  busy: /^ [\u2800-\u28ff] .*(\(esc to cancel, |Executing Hook)|^ *Queued \(press ↑/m,
  question: /^(?:│.*\n)*│ ● 1\. Allow once/m,
  exit: '/quit',
};
