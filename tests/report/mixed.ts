import { cell, check, ladder, reportOfCells } from './samples.ts';

const NAMES = { codex: 'Codex', continue: 'Continue' };

function dropped(name, framework) {
  const failure = {
    message: `${NAMES[framework]} dropped this skill: the model was never told of it.`,
    evidence: [{ kind: 'request', label: 'The skills', text: `as ${framework} listed them beside ${name}` }],
  };
  return ladder(name, true).map((it) => (it.status === 'fail' ? { ...it, ...failure } : it));
}

const lint = check('lint', 'skill:pdf', 'warn', {
  message: 'Its file starts with a byte-order mark.',
  cause: 'byte-order-mark',
  location: { file: 'skills/pdf/SKILL.md', line: 1 },
});
const hook = (status, details) =>
  check('used', 'hook:Stop', status, { location: { file: 'hooks/hooks.json', line: 3 }, ...details });
const noHooks = check('installed', 'hook:Stop', 'skip', { cause: 'unsupported', message: 'It fires no hooks.' });
const files = (name) => ['installed', 'removed'].map((id) => check(id, `skill:${name}`));
const NO_AGENT = { frameworkVersion: null, notes: ['No agent ran: Cursor is config-only.'] };
const cut = ladder('xls').map((it) =>
  it.id === 'described' ? { ...it, status: 'warn', message: 'Its description was cut.' } : it,
);
const INSTALLED = {
  installedBy: 'plugin',
  promptChars: 1234,
  evidence: [
    { kind: 'diff', label: "What the agent's plugin command wrote", text: '-old\n+"office@crosslab": true' },
    { kind: 'stderr', label: 'stderr', text: 'the agent grumbled' },
  ],
};
const answered = ladder('pdf').map((it) =>
  it.id === 'used' ? { ...it, evidence: [{ kind: 'request', label: 'What came back', text: 'Fill it in.' }] } : it,
);

/** Two subjects in six frameworks, with every proof, a failure that two agents and two subjects share, and lint. */
export function mixedReport() {
  const office = (framework, checks, details) =>
    cell('office', framework, [...checks, lint], { id: `office ${framework}`, ...details });
  const sheets = (framework, checks, details) =>
    cell('sheets', framework, checks, { id: `sheets ${framework}`, ...details });
  const unused = [check('advertised', 'skill:xls'), check('used', 'skill:xls', 'skip', { message: 'Not called.' })];
  return reportOfCells([
    office('claude-code', [...answered, hook('pass')], INSTALLED),
    office('codex', [...dropped('pdf', 'codex'), hook('fail', { message: 'Codex never ran this hook.' })]),
    office('continue', [...dropped('pdf', 'continue'), noHooks]),
    office('opencode', [...ladder('pdf'), noHooks]),
    office('qwen-code', [...ladder('pdf'), hook('skip', { message: 'No run sets it off.' })]),
    office('cursor', files('pdf'), NO_AGENT),
    sheets('claude-code', cut),
    sheets('codex', dropped('xls', 'codex')),
    sheets('continue', ladder('xls')),
    sheets('opencode', ladder('xls')),
    sheets('qwen-code', unused),
    sheets('cursor', files('xls'), NO_AGENT),
  ]);
}

/** What `mixedReport` lacks: an error, an expected failure, a requirement, a row that is no part, and another suite. */
export function troubledReport() {
  const known = ladder('a', true).map((it) => (it.status === 'fail' ? { ...it, expected: 'Reported upstream.' } : it));
  return reportOfCells(
    [
      cell('s', 'one', [check('installed', 'skill:a'), check('completed', 'cell', 'error', { message: 'Timed out.' })]),
      cell('s', 'two', [...known, check('runtime', 'runtime:node')]),
      cell('s', 'three', [check('advertised', 'skill:a'), check('required', 'skill:a', 'fail')]),
      ...['pass', 'fail', 'skip'].map((status) => cell(status, null, [check('x', 'y', status)], { suite: 'stages' })),
    ],
    ['Interrupted.'],
  );
}
