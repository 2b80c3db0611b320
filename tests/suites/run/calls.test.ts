import { expect } from 'chai';
import fc from 'fast-check';
import { judgeCall } from '../../../src/suites/run/checks/calls.ts';
import { verdicts } from '../../../src/util/checks.ts';

function judge(call, result, isError = false) {
  const { status, cause } = judgeCall(verdicts('used', 't'), { hosts: [], ...call, outcome: { result, isError } });
  return `${status} ${cause ?? ''}`.trim();
}
const answer = (text, more) => ({ text, isError: false, ...more });
const error = (text) => ({ text, isError: true });
const REFUSALS = [
  'Tool call denied by policy',
  'Error: blocked by a hook',
  'Script failed\nWall time 0.1 seconds\nOutput:\nScript error: tool call blocked',
  "Permission to use this tool has been denied. It's ok to try another.",
  'MCP error -32001: Request timed out',
];

describe("a tool's result", () => {
  const time = answer('The time is now 10:01');
  const rows = Array.from({ length: 400 }, (_, at) => `Row number ${at} of the table`).join('\n');
  const CASES = {
    'is what the server sent on that call': [{ direct: time, sent: answer('10:02') }, '10:02', 'pass'],
    'is its structured content alone': [
      { sent: answer('{"b": 5, "a": "x"}', { structured: { b: 5, a: 'x' } }) },
      '{"a":"x","b":5}',
      'pass',
    ],
    'speaks of errors itself': [{ sent: answer('Errors: 3 builds failed') }, 'Errors: 3 builds failed', 'pass'],
    'is its structured content, without its text': [
      { sent: answer('Two tests are slow.', { structured: { failed: 0 } }) },
      '{"failed":0}',
      'warn',
    ],
    'is empty, where the agent says what is expected': [
      { sent: answer(''), expect: 'completed' },
      '(completed with no output)',
      'fail',
    ],
    'works only once': [{ direct: error('It exists.'), expect: 'Created' }, 'Created it.', 'pass'],
    'is cut among short lines': [
      { sent: answer(`The list of numbers\n${rows.replace(/[a-z ]/gi, '')}`) },
      'The list of numbers\n0\n1',
      'warn',
    ],
    'is cut': [{ sent: answer(rows) }, rows.slice(0, 2000), 'warn'],
    'is cut inside one long line': [{ sent: answer(rows.replaceAll('\n', ',')) }, rows.slice(0, 2000), 'warn'],
    'breaks its schema, and arrives': [{ sent: answer('Noon', { fault: 'No.' }) }, 'Noon', 'warn server'],
    'breaks its schema, and is refused': [{ sent: answer('Noon', { fault: 'No.' }) }, 'Error: bad', 'fail server'],
    'is replaced': [{ sent: time }, 'Something else', 'fail agent'],
    'never came from the server': [{ direct: time, sent: 'unasked' }, time.text, 'fail agent'],
    'comes although the lab got none': [{ direct: error('no'), sent: time }, time.text, 'pass'],
    'lacks what is expected': [{ sent: time, expect: 'noon' }, time.text, 'fail'],
    'is a refusal that quotes what is expected': [
      { direct: answer('Oslo'), expect: 'Oslo' },
      'Denied: Oslo',
      'fail agent',
    ],
    'is an error that holds what is expected': [{ direct: error('no'), expect: 'no' }, 'no', 'fail server'],
    'needs a program': [{ direct: error('spawn ffmpeg ENOENT') }, 'spawn ffmpeg ENOENT', 'error runtime-missing'],
    'needs the network': [{ direct: error('no'), hosts: ['a.test'] }, 'no', 'error needs-network'],
    'varies, with no tap': [{ direct: time }, 'The time is now 10:02', 'pass'],
    'is unlike the answer to the lab, with no tap': [{ direct: answer('42') }, 'Something else', 'skip'],
  };
  for (const [what, [call, result, verdict]] of Object.entries(CASES))
    it(`that ${what}: ${verdict}`, () => expect(judge(call, result)).to.equal(verdict));

  it('never passes when a refusal came back in its place', () => {
    const texts = fc.oneof(fc.constantFrom('42', 'ok', '0', '', 'call', '1', '✓'), fc.lorem(), fc.string());
    const property = fc.property(
      texts,
      fc.constantFrom(...REFUSALS),
      fc.boolean(),
      fc.boolean(),
      (text, refusal, flagged, tapped) => {
        const call = { direct: answer(text), ...(tapped && { sent: answer(text) }) };
        expect(judge(call, refusal, flagged)).to.match(/^fail/);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('always passes when it came back, as it is or as JSON', () => {
    const property = fc.property(
      fc.string({ unit: 'grapheme-ascii', maxLength: 900 }),
      fc.boolean(),
      (text, asJson) => {
        expect(judge({ sent: answer(text) }, asJson ? JSON.stringify({ content: [{ text }] }) : text)).to.equal('pass');
      },
    );
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
