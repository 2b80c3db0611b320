// Each judging rule, on what the real agents sent, and on that with one piece of evidence taken out or changed.
import { expect } from 'chai';
import fc from 'fast-check';
import { expectedOf, fixtures } from '../../../scripts/fixture-matrix.ts';
import { everyRecording, replay, withTexts } from '../../support/recordings.ts';

const recordings = everyRecording();
const replacing = (from, to) => (recording) => withTexts(recording, (text) => text.replaceAll(from, to));
const firing = (hook, change) => (recording) => ({
  ...recording,
  firings: { ...recording.firings, [hook]: recording.firings[hook].flatMap((run) => change(run) ?? []) },
});
const withoutCalls = (recording) => ({
  ...recording,
  servers: recording.servers.map((server) => ({ ...server, traffic: { ...server.traffic, calls: [] } })),
});
const asControl = (recording) => ({ ...recording, control: recording.main });

/** The check that passes as recorded, what is changed, and its status then. */
const CHANGES = [
  ['skill:release-notes advertised', 'its name is not listed', replacing('release-notes', 'other-skill'), 'fail'],
  [
    'skill:release-notes described',
    'its description is cut',
    replacing(/ Use when:? the user prepares a release\./g, ''),
    'warn',
  ],
  ['skill:release-notes described', 'its description is another', replacing('Writes release notes', 'Other'), 'warn'],
  ['skill:release-notes used', 'its body does not come back', replacing(/Group the commits.*first\./g, 'No.'), 'fail'],
  ['tool:hello/greet used', 'the call is refused', replacing(/Well met, \w+\./g, 'Not allowed'), 'fail'],
  ['tool:hello/greet used', 'the server never got the call', withoutCalls, 'fail'],
  ['server:hello advertised', 'no tool of it is offered', replacing(/greet\b/g, 'other'), 'fail'],
  [
    'hook:SessionStart used',
    'its context is kept back',
    replacing('Releases leave on the second Tuesday.', ''),
    'fail',
  ],
  ['hook:SessionStart used', 'it never fires', firing('hook:SessionStart', () => undefined), 'fail'],
  ['hook:SessionStart used', 'it exits with 1', firing('hook:SessionStart', (run) => ({ ...run, code: 1 })), 'fail'],
  [
    'hook:SessionStart used',
    'it is killed',
    firing('hook:SessionStart', (run) => ({ ...run, code: undefined })),
    'fail',
  ],
  [
    'hook:SessionStart used',
    'its program is missing',
    firing('hook:SessionStart', (run) => ({ ...run, code: 127, stderr: 'sh: 1: jq: not found' })),
    'error',
  ],
  ...['hook:PreToolUse used', 'shell:git push --force used'].map((check) => [
    check,
    'the refused command runs',
    (recording) => ({ ...recording, witnesses: recording.witnesses.map((it) => ({ ...it, ran: true })) }),
    'fail',
  ]),
  [
    'shell:git push --force used',
    'the hook let it pass',
    firing('hook:PreToolUse', (run) => ({ ...run, code: 0, stdout: '' })),
    'fail',
  ],
  ['shell:git push --force used', 'no hook saw it', firing('hook:PreToolUse', () => undefined), 'skip'],
  ['command:bump used', 'it is not expanded', replacing(/Raise the version in every.*/g, '/bump'), 'fail'],
  ['command:bump used', 'its arguments are lost', replacing('crosslab-argument', ''), 'fail'],
  ['subagent:proofreader advertised', 'its name is not listed', replacing('proofreader', 'other'), 'fail'],
  ['subagent:proofreader described', 'its description is cut', replacing(' before they are published', ''), 'warn'],
  [
    'subagent:proofreader used',
    'the child lacks its prompt',
    replacing(/You are a proofreader.*nothing\./g, ''),
    'fail',
  ],
  ['subagent:proofreader used', 'no child asks', replacing('[crosslab task', '[other task'), 'fail'],
  ['instructions:AGENTS.md advertised', 'its text is not sent', replacing(/Give every distance.*knots\./g, ''), 'fail'],
];

describe('judging, on recordings of the real agents', () => {
  for (const recording of recordings) {
    const { framework, fixture, scope } = recording;
    it(`${fixture} in ${framework} is played and judged as it was, and as fixtures.json says`, async () => {
      const { statuses, replies } = await replay(recording);
      expect(JSON.parse(JSON.stringify(replies)), 'The model now acts otherwise: run `npm run record`.').to.eql(
        recording.replies,
      );
      expect(statuses).to.eql(recording.statuses);
      const expected = Object.entries(
        expectedOf(
          fixtures.find(({ name }) => name === fixture),
          framework,
          scope,
        ),
      );
      expect(statuses).to.include(Object.fromEntries(expected.filter(([check]) => check in statuses)));
    });
  }

  for (const [check, what, change, status] of CHANGES) {
    it(`${check} turns to ${status} if ${what}`, async () => {
      const passing = recordings.filter(
        ({ fixture, statuses }) => fixture !== 'quirky-plugin' && statuses[check] === 'pass',
      );
      expect(passing).to.have.length.above(1);
      for (const recording of passing)
        expect((await replay(change(recording))).statuses[check], recording.framework).to.equal(status);
    });
  }

  for (const [fixture, part] of [
    ['skill-quirks', 'skill:renamed'],
    ['hello-mcp', 'server:hello'],
    ['layout-instructions', 'instructions:AGENTS.md'],
  ]) {
    it(`${part} lingers if the agent sends the same after its removal`, async () => {
      for (const recording of recordings.filter((it) => it.fixture === fixture)) {
        expect(recording.statuses[`${part} lingers`]).to.equal(false);
        expect((await replay(asControl(recording))).statuses[`${part} lingers`], recording.framework).to.equal(true);
      }
    });
  }

  it('no use passes once its evidence is taken out, whatever else is', async () => {
    const EVIDENCE = {
      'skill:release-notes used': /Group the commits.*first\./g,
      'tool:hello/greet used': /Well met, \w+\./g,
      'hook:SessionStart used': /Releases leave on the second Tuesday\./g,
      'command:bump used': /Raise the version in every.*/g,
      'subagent:proofreader used': /You are a proofreader.*nothing\./g,
    };
    const plugins = fc.constantFrom(...recordings.filter(({ fixture }) => fixture === 'full-plugin'));
    const fillers = fc.constantFrom('', 'Error', 'ok', 'Done.', 'Tool call denied by policy');
    const property = fc.asyncProperty(
      plugins,
      fc.subarray(Object.keys(EVIDENCE)),
      fillers,
      async (recording, gone, filler) => {
        const without = (text) => gone.reduce((rest, check) => rest.replaceAll(EVIDENCE[check], filler), text);
        const { statuses } = await replay(withTexts(recording, without));
        for (const check of gone)
          expect(statuses[check], `${recording.framework} ${check}`).not.to.be.oneOf(['pass', 'warn']);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 80 });
  });

  it("no verdict is given on skills if the lab's own is not read", async () => {
    for (const recording of recordings.filter(({ fixture }) => fixture === 'skill-quirks'))
      expect((await replay(replacing('users-own-skill', 'x')(recording))).statuses['cell completed']).to.equal('error');
  });
});
