import { expect } from 'chai';
import fc from 'fast-check';
import { compareCells } from '../../../src/report/compare/cells.ts';
import { cell, check, ladder, RUNGS } from '../samples.ts';

const A = 'skill:a';
const [works, dropped] = [ladder('a'), ladder('a', true)];
const but = (checks, id, status, details = {}) =>
  checks.map((it) => (it.id === id ? check(id, it.part, status, details) : it));
const loads = but(works, 'used', 'skip');
const known = but(dropped, 'advertised', 'fail', { expected: 'known' });
const unsupported = [check('installed', A, 'skip', { cause: 'unsupported' })];
const stopped = [check('installed', A), check('completed', 'cell', 'error')];
const setAside = [check('installed', 'file:a/SKILL.md', 'skip', { cause: 'set-aside' })];
const required = check('required', A, 'fail');
const offline = [check('installed', A, 'error', { cause: 'needs-network', expected: 'offline' })];
const knownOfInstaller = check('removed', 'installer', 'fail', { expected: 'known' });
const told = ({ changes }) => changes.map((it) => `${it.direction} ${it.kind}${it.expected ? ' expected' : ''}`);

describe('what became of a part', () => {
  const CASES = {
    'the same': [works, works, []],
    'broken as before': [dropped, dropped, []],
    'broken as before, in other words': [dropped, but(dropped, 'advertised', 'fail', { cause: 'agent' }), []],
    'broken for another reason': [
      but(works, 'used', 'fail', { cause: 'agent' }),
      but(works, 'used', 'fail', { cause: 'server' }),
      ['neutral changed'],
    ],
    'an old expected failure excuses no loss': [[...works, knownOfInstaller], [knownOfInstaller], ['worse gone']],
    'newly broken': [works, dropped, ['worse broken']],
    fixed: [dropped, works, ['better fixed']],
    'only loads now': [works, loads, ['worse less-proof']],
    'unproven now': [works, but(works, 'used', 'warn', { cause: 'unproven' }), ['worse less-proof']],
    'unsupported now': [works, unsupported, ['worse less-proof']],
    'works now': [loads, works, ['better more-proof']],
    'gone while it worked': [works, [], ['worse gone']],
    'gone while it was broken': [dropped, [], ['neutral gone']],
    'set aside while it worked': [works, setAside, ['worse gone']],
    'a file that is set aside comes': [works, [...works, ...setAside], []],
    'a file that was set aside goes': [[...works, ...setAside], works, []],
    'new and sound': [[], works, ['neutral added']],
    'new and broken': [[], dropped, ['worse broken']],
    'a second check fails': [dropped, but(dropped, 'removed', 'fail'), ['worse broken']],
    'another check fails in place of the first': [dropped, but(works, 'used', 'fail'), ['worse broken']],
    'the same check fails twice': [dropped, [...dropped, check('advertised', A, 'fail')], ['worse broken']],
    'one of two failures ends': [but(dropped, 'removed', 'fail'), dropped, ['better partly-fixed']],
    'an old failure hides less proof': [
      but(works, 'removed', 'fail'),
      but(loads, 'removed', 'fail'),
      ['worse less-proof'],
    ],
    'a failure is now skipped': [but(works, 'used', 'fail'), loads, ['neutral changed']],
    'broken, then unsupported': [dropped, unsupported, ['neutral changed']],
    'a new warning': [works, but(works, 'described', 'warn'), ['neutral changed']],
    'a new lint finding': [works, [...works, check('lint', A, 'warn')], []],
    'broken, then an error': [dropped, but(works, 'used', 'error'), ['unknown not-tested']],
    'broken, then its cell stops': [dropped, stopped, ['unknown not-tested']],
    'sound, then its cell stops': [works, stopped, ['unknown not-tested', 'unknown not-tested']],
    'an error both times': [stopped, stopped, ['unknown not-tested']],
    'an error, then sound': [stopped, works, ['neutral now-tested']],
    'an error, then broken': [stopped, dropped, ['worse broken']],
    'broken in a cell that stopped, then sound': [[...dropped, stopped[1]], works, ['neutral now-tested']],
    'newly broken as expected': [works, known, ['worse broken expected']],
    'an expected failure and another': [works, but(known, 'removed', 'fail'), ['worse broken']],
    'an expected error': [works, offline, ['worse less-proof expected']],
    'broken, then an expected error': [dropped, offline, ['neutral changed']],
    'an expected error both times': [offline, offline, []],
    'its expectation is dropped': [known, dropped, ['neutral changed']],
    'fixed, and still expected to fail': [
      known,
      [...works, check('expected-failure', A, 'fail')],
      ['better fixed', 'neutral changed'],
    ],
    'more is required of it': [loads, [...loads, required], ['neutral changed']],
    'new, and not as required': [[], [...loads, required], ['worse broken']],
    'a runtime is no longer needed': [[...works, check('runtime', 'runtime:node')], works, []],
  };
  for (const [name, [old, now, wanted]] of Object.entries(CASES)) {
    it(name, () => expect(told(compareCells([cell('s', 'codex', old)], [cell('s', 'codex', now)]))).to.eql(wanted));
  }

  it("takes a server's expected failure to cover its tools", () => {
    const server = (status, details) => check('advertised', 'server:s', status, details);
    const old = [server('pass'), check('used', 'tool:s/t')];
    const now = [server('fail', { expected: 'known' }), check('used', 'tool:s/t', 'skip', { cause: 'not-reached' })];
    const found = compareCells([cell('s', 'codex', old)], [cell('s', 'codex', now)]);
    expect(told(found)).to.eql(['worse broken expected', 'worse less-proof expected']);
  });

  it('goes by checks alone outside `run`', () => {
    const test = (...statuses) => [
      cell(
        's',
        null,
        statuses.map((it, at) => check(`c${at}`, 'test:t', it)),
        { suite: 'test' },
      ),
    ];
    expect(told(compareCells(test('pass', 'pass'), test('pass', 'skip')))).to.eql(['worse less-proof']);
    expect(told(compareCells(test('pass'), test('warn')))).to.eql(['neutral changed']);
    expect(told(compareCells(test('fail'), test('pass')))).to.eql(['better fixed']);
    expect(told(compareCells(test('pass'), []))).to.eql(['worse gone']);
  });

  it('never passes a new failure or an error, and calls nothing better beside an error', () => {
    const statuses = fc.tuple(...RUNGS.map(() => fc.constantFrom('pass', 'warn', 'fail', 'skip', 'error')));
    const cells = (list) => [
      cell(
        's',
        'codex',
        list.map((status, at) => check(RUNGS[at], A, status)),
      ),
    ];
    const property = fc.property(statuses, statuses, (old, now) => {
      const directions = compareCells(cells(old), cells(now)).changes.map(({ direction }) => direction);
      if (now.some((status, at) => status === 'fail' && old[at] !== 'fail')) expect(directions).to.include('worse');
      if (now.includes('error')) expect(directions).to.include('unknown');
      if ([...old, ...now].includes('error')) expect(directions).not.to.include('better');
      if (!old.includes('error')) expect(compareCells(cells(old), cells(old)).changes).to.eql([]);
    });
    fc.assert(property, { numRuns: 500 });
  });
});

describe('which cells are compared', () => {
  const at = (label, frameworkVersion, checks) => cell('codex', label, checks, { frameworkVersion });
  const [pinned, latest] = [at('codex', '0.9.0', works), at('codex@latest', '0.10.0', dropped)];

  it('holds another version against the pinned one, and names both', () => {
    const found = compareCells([pinned], [pinned, latest]);
    expect(found.changes.map(({ framework, kind }) => [framework, kind])).to.eql([['codex@latest', 'broken']]);
    expect(found.versions).to.eql([{ framework: 'codex@latest', before: '0.9.0', after: '0.10.0' }]);
  });

  it('prefers the same label, then the same version, then the pin, then the highest', () => {
    const against = (old, now) => told(compareCells(old, [now]));
    expect(against([pinned, latest], at('codex', '0.10.0', dropped))).to.eql(['worse broken']);
    expect(against([pinned, latest], at('codex@0.10.0', '0.10.0', dropped))).to.eql([]);
    expect(against([latest, pinned], at('codex@0.11.0', '0.11.0', dropped))).to.eql(['worse broken']);
    expect(against([latest, at('codex@0.9.0', '0.9.0', works)], at('codex', '0.11.0', dropped))).to.eql([]);
  });

  it('notes a version that is left over, and calls an agent that is missing gone', () => {
    expect(compareCells([pinned, latest], [latest])).to.deep.include({ changes: [], stillFailing: 1 });
    expect(compareCells([pinned, latest], [latest]).notes.join()).to.include('not asked for codex in codex,');
    expect(told(compareCells([pinned, at('copilot', '1', works)], [pinned]))).to.eql(['worse gone']);
  });

  it('takes a lone subject under another name for the same, if it shares a part', () => {
    expect(told(compareCells([cell('x', 'codex', dropped)], [cell('y', 'codex', dropped)]))).to.eql([]);
    const other = compareCells([cell('x', 'codex', works)], [cell('y', 'codex', ladder('b'))]);
    expect(told(other)).to.eql(['neutral added', 'worse gone']);
  });

  it('calls a cell without a result neither gone nor fixed', () => {
    expect(told(compareCells([pinned], [], { notRun: [pinned] }))).to.eql(['unknown not-tested']);
    expect(told(compareCells([pinned], [], { elsewhere: [pinned] }))).to.eql([]);
    expect(told(compareCells([], [pinned], { oldNotRun: [pinned] }))).to.eql(['neutral now-tested']);
    expect(told(compareCells([], [latest], { oldNotRun: [pinned] }))).to.eql(['worse broken']);
  });
});

describe('the hooks of one event', () => {
  /** Each is its command's digest, in upper case if it is broken. */
  function withHooks(letters) {
    const hooks = [...letters].map((it, at) => ({
      part: `hook:Stop${at ? `#${at + 1}` : ''}`,
      digest: it.toLowerCase(),
    }));
    const checks = hooks.map(({ part, digest }, at) => check('used', part, digest === letters[at] ? 'pass' : 'fail'));
    return [{ ...cell('s', 'codex', checks), hooks }];
  }

  for (const [what, before, after, wanted] of [
    ['may change places', 'Ab', 'bA', []],
    ['may lose a broken one', 'Ab', 'b', ['neutral gone']],
    ['may gain one in front', 'A', 'bA', ['neutral added']],
    ['do not hide a break by changing places', 'Ab', 'Ba', ['worse broken', 'better fixed']],
    ['are known by their order where a command changed', 'Ab', 'cb', ['better fixed']],
    ['do not hide the loss of one', 'ab', 'b', ['worse gone']],
  ])
    it(what, () => expect(told(compareCells(withHooks(before), withHooks(after)))).to.eql(wanted));

  it('are worse for an effect that is no longer seen', () => {
    const having = (effects) => [cell('s', 'codex', [check('used', 'hook:Stop', 'pass', { effects })])];
    const between = (before, after) => told(compareCells(having(before), having(after)));
    expect(between(['context', 'refusal'], ['context'])).to.eql(['worse less-proof']);
    expect([between([], ['context']), between(undefined, []), between(['context'], undefined)]).to.eql([[], [], []]);
  });
});
