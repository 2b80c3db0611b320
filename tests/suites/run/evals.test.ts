import { expect } from 'chai';
import { evalsSchema } from '../../../src/capability/evals.ts';
import * as must from '../../../src/suites/exec/battery/checks.ts';
import { validateStream } from '../../../src/suites/exec/validate.ts';
import { evalChecks } from '../../../src/suites/run/evals/eval-checks.ts';
import { rateOf } from '../../../src/suites/run/evals/rate.ts';
import { isObservable, usedParts } from '../../../src/suites/run/evals/uses.ts';
import { goodRun, result, streamOf } from '../exec/streams.ts';

describe("the battery's checks", () => {
  const stdout = streamOf(goodRun().toSpliced(10, 0, { type: 'token_usage', input_tokens: 1, output_tokens: 1 }));
  const arrivals = goodRun().map((_, index) => index * 100);
  const sound = {
    ...validateStream(stdout),
    stdout,
    exit: { code: 0 },
    arrivals,
    stoppedInMs: 9,
    orphans: [],
    hello: 'hello\n',
  };
  const failed = (summary) => ({ result: { ...result, result: { success: false, summary } } });
  const launchFailed = [{ type: 'tool_end', tool_name: 'launch', success: false }];

  for (const [name, expectation, broken, good = {}] of [
    ['a corrupted stream', must.validStream, validateStream('x')],
    ['a wrong exit code', must.exits(0), { exit: { code: 3, signal: null } }],
    ['a failed run', must.succeeds, failed('x')],
    ['another reason', must.endsAs('timed out'), failed('cancelled (hard)'), failed('Timed out')],
    ['no hello.txt', must.wroteHello, { hello: undefined }],
    ['an empty hello.txt', must.wroteHello, { hello: '' }],
    [
      'a marker that only the prompt has',
      must.saidMarker,
      { result: { session_log: '[model] No\n[stderr] EXPERIMENT_OK' } },
    ],
    ['no tokens', must.countsTokens, { events: goodRun() }],
    ['one late line', must.streams, { arrivals: [...Array(11).fill(0), 900] }],
    ['a run that ended first', must.interrupted, { stoppedInMs: undefined }],
    ['no capture', must.keepsLog, { events: goodRun().slice(0, 8) }],
    [
      'a phase after the failure',
      must.failsIn('launch'),
      { events: [...launchFailed, goodRun()[4]] },
      { events: launchFailed },
    ],
    ['a slow stop', must.stopsQuickly, { stoppedInMs: 2001 }],
    ['an orphan', must.leavesNothing, { orphans: ['container 1'] }],
  ]) {
    it(`notice ${name}`, () => {
      expect(expectation({ ...sound, ...good }, 'case').status).to.equal('pass');
      expect(expectation({ ...sound, ...broken }, 'case').status).to.equal(name === 'a slow stop' ? 'warn' : 'fail');
    });
  }

  it("take the upstream's fault for an error, and still sweep", () => {
    const checks = must.judge({ ...sound, ...failed('run failed: Live relay: 429') }, 'case', [must.succeeds]);
    expect(checks.map(({ id, status }) => `${id} ${status}`)).to.eql(['upstream error', 'swept pass']);
  });
});

describe("an eval's checks", () => {
  const trial = (fields) => ({
    withSubject: true,
    used: [],
    unmet: [],
    tokens: { input: 10, output: 1 },
    log: '',
    ...fields,
  });
  const [used, unused, lost] = [trial({ used: ['skill:a'] }), trial(), trial({ error: { message: '429' } })];
  const verdicts = (spec, trials) =>
    evalChecks('eval:1', evalsSchema.parse([{ prompt: 'p', ...spec }])[0], trials).map(
      ({ id, status }) => `${id} ${status}`,
    );

  it('give Wilson intervals', () => {
    const interval = (hits, trials) => {
      const { low, high } = rateOf(Array.from({ length: trials }, (_, index) => index < hits));
      return [low, high];
    };
    expect([interval(0, 10), interval(5, 10), interval(10, 10)]).to.eql([
      [0, 0.2775],
      [0.2366, 0.7634],
      [0.7225, 1],
    ]);
  });

  it('hold each rate against minRate', () => {
    expect(verdicts({}, [used, unused])).to.eql(['trials pass', 'triggered pass']);
    expect(verdicts({ minRate: 0.6 }, [used, unused])).to.include('triggered fail');
    expect(verdicts({ part: 'skill:b' }, [used])).to.include('triggered fail');
    expect(verdicts({ trigger: false }, [used])).to.include('not-triggered fail');
    expect(verdicts({ text: 'x' }, [trial({ unmet: ['x'] })])).to.eql(['trials pass', 'expected-output fail']);
  });

  it('never let lost trials decide', () => {
    expect(verdicts({}, [lost])).to.eql(['trials error']);
    expect(verdicts({}, [unused, lost, lost])).to.eql(['trials error', 'triggered error']);
    expect(verdicts({}, [used, lost, lost])).to.eql(['trials error', 'triggered error']);
    expect(verdicts({}, [used, used, lost])).to.eql(['trials error', 'triggered pass']);
  });
});

describe('reading use from the traffic', () => {
  const shared = 'Always follow the style of the house.';
  const skill = (name, body) => ({
    kind: 'skill',
    id: `skill:${name}`,
    description: shared,
    body: `${shared}\n${body}`,
  });
  const parts = [skill('a', 'Open with "Well met" and the name.'), skill('b', 'Close with a remark on the weather.')];
  function uses(text, calls = [], cameBack = true) {
    const [first, second] = [{ supplied: [{ text: shared }] }, { supplied: [{ text }] }];
    const traffic = {
      requests: cameBack ? [first, second] : [first],
      exchanges: [{ request: first, answer: { calls } }],
    };
    return usedParts(traffic, parts, ['tool:hello/greet', 'tool:hello/read'], 'p');
  }

  it('takes a body for use, and a description or shared words for none', () => {
    expect(uses(shared)).to.eql([]);
    expect(uses('  7\tOpen with \\"Well met\\" and the name.')).to.eql(['skill:a']);
    expect(isObservable(skill('c', ''), parts, 'p')).to.equal(false);
  });

  it('finds a tool however the agent has it called', () => {
    for (const call of [
      { name: 'mcp__hello__greet', args: {} },
      { name: 'greet', namespace: 'mcp__hello', args: {} },
      { name: 'exec', args: 'text(await tools.mcp__hello__greet({}))' },
      { name: 'tool_call', args: { name: 'mcp__hello__greet', arguments: {} } },
    ])
      expect(uses('', [call])).to.eql(['tool:hello/greet', 'server:hello']);
  });

  it("takes neither a search, the agent's own tool nor an unanswered call for use", () => {
    expect(
      uses('', [
        { name: 'ToolSearch', args: { query: 'select:mcp__hello__greet' } },
        { name: 'read', args: {} },
      ]),
    ).to.eql([]);
    expect(uses('', [{ name: 'mcp__hello__greet', args: {} }], false)).to.eql([]);
  });
});
