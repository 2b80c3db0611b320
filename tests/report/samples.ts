import { EVENTS_SCHEMA } from '../../src/contract/formats.ts';
import { buildReport } from '../../src/report/build.ts';

export const AGENTS = ['claude-code', 'codex', 'continue', 'copilot', 'gemini-cli', 'opencode', 'qwen-code'];
export const RUNGS = ['installed', 'advertised', 'described', 'used', 'removed'];

export function check(id, part, status = 'pass', details = {}) {
  return { id, part, status, message: `The ${id} check gave ${status}.`, evidence: [], ...details };
}

export function cell(subject, framework, checks, details = {}) {
  return {
    id: `${subject}/${framework}`,
    suite: 'lifecycle',
    subject,
    framework,
    frameworkVersion: framework && '1.2.3',
    sandbox: { kind: 'docker', networkBlocked: true },
    durationMs: 1900,
    agentMs: 700,
    checks,
    rerun: `crosslab run ${subject} --framework ${framework}`,
    notes: [],
    evidence: [],
    ...details,
  };
}

/** A part's ladder. A dropped part fails `advertised`. */
export function ladder(name, dropped = false) {
  const part = `skill:${name}`;
  return RUNGS.map((id) => {
    if (!dropped || id === 'installed' || id === 'removed') return check(id, part);
    if (id !== 'advertised') return check(id, part, 'skip', { cause: 'not-reached', message: 'Not reached.' });
    return check(id, part, 'fail', {
      message: `The agent never named "${name}" to the model.`,
      hint: 'Save SKILL.md without a byte-order mark.',
      location: { file: `skills/${name}/SKILL.md`, line: 1 },
      evidence: [{ kind: 'request', label: 'Skills listed', text: '## Skills\n- other: Does things.', mark: [12, 17] }],
    });
  });
}

export function eventsOf(cells, problems = []) {
  const planned = cells.map(({ id, suite, subject, framework }) => ({ id, suite, subject, framework }));
  return [
    {
      type: 'run.start',
      schema: EVENTS_SCHEMA,
      version: '0.1.0',
      startedAt: '2026-01-02T03:04:05.000Z',
      plan: { id: 'plan', cells: planned },
      shard: null,
      selected: cells.map(({ id }) => id),
    },
    ...cells.flatMap((cell) => [
      { type: 'cell.start', id: cell.id },
      { type: 'cell.end', cell },
    ]),
    { type: 'run.end', durationMs: 4200, problems },
  ];
}

export function reportOfCells(cells, problems = []) {
  return buildReport(eventsOf(cells, problems));
}

/** `count` skills in each framework. Codex drops the second. */
export function skillsReport(count, frameworks = AGENTS) {
  const names = Array.from({ length: count }, (_, index) => `skill-${index}`);
  const checksIn = (framework) => names.flatMap((name, index) => ladder(name, framework === 'codex' && index === 1));
  return reportOfCells(frameworks.map((framework) => cell('skills', framework, checksIn(framework))));
}

export const HOSTILE = [
  '</script></style></title><img src=x onerror="window.hacked=1"><script>window.hacked=1</script>',
  '" onfocus="window.hacked=1" \' ]]> &amp; &nbsp; --> | `` ``` [a](javascript:b) ![i](http://localhost/i) @octocat',
  '\u001b]0;title\u0007\u001b[2J\u009b31m\u0000\u0008\u202e\ud800\uffff\r::error::injected',
  '  ::set-output name=a::b ##[error]injected',
  '# Heading',
].join('\n');

/** Every string that a subject or an agent can influence holds `text`. */
export function hostileReport(text = HOSTILE) {
  const evidence = ['request', 'diff', 'stderr'].map((kind) => ({ kind, label: text, text, mark: [3, 40] }));
  const details = { message: text, hint: text, cause: text, evidence, location: { file: text, line: 2 } };
  const checks = ['fail', 'error', 'warn', 'skip', 'pass'].map((status) => check(text, text, status, details));
  checks.push(check(text, `${text}2`, 'fail', { ...details, expected: text }));
  const lists = { notes: [text], overrides: [text], hosts: [text], artifacts: [{ label: text, path: 'javascript:1' }] };
  const facts = { suite: text, rerun: text, frameworkVersion: text, evidence, ...lists };
  return reportOfCells([cell(text, text, checks, facts), cell(`${text}2`, null, checks, facts)], [text]);
}

/** 13 agents and 40 subjects of five parts, with evidence of a real size. Some of the parts are dropped or cut. */
export function largeReport() {
  const agents = [...AGENTS, ...Array.from({ length: 6 }, (_, index) => `agent-${index + 8}`)];
  const sent = (label) => [{ kind: 'request', label, text: 'A line of the request.\n'.repeat(15), mark: [23, 45] }];
  const details = { advertised: { evidence: sent('The listing') }, used: { evidence: sent('What came back') } };
  const checksOf = (subject, agent, part) => {
    const seed = (subject * 31 + agent * 7 + part * 3) % 97;
    return ladder(`skill-${subject}-${part}`, seed === 0).map((check) => {
      if (check.status !== 'pass') return check;
      const cut = seed === 1 && check.id === 'described' && { status: 'warn', message: 'Its description was cut.' };
      return { ...check, ...details[check.id], ...cut };
    });
  };
  const cells = Array.from({ length: 40 }, (_, subject) =>
    agents.map((id, agent) =>
      cell(
        `subject-${subject}`,
        id,
        [0, 1, 2, 3, 4].flatMap((part) => checksOf(subject, agent, part)),
      ),
    ),
  );
  return reportOfCells(cells.flat());
}
