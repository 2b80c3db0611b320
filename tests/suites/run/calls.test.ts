import { expect } from 'chai';
import fc from 'fast-check';
import { serverResult } from '../../../src/mcp/inspect.ts';
import { judgeCall } from '../../../src/suites/run/checks/calls.ts';
import { verdicts } from '../../../src/util/checks.ts';

function judge(call, result, isError = false) {
  const { status, cause } = judgeCall(verdicts('used', 't'), {
    hosts: [],
    ...call,
    outcome: { result, isError, media: call.media },
  });
  return `${status} ${cause ?? ''}`.trim();
}
const answerOf = (result) => serverResult(result, undefined, 'legacy');
const answer = (text, { structured, ...more } = {}) => ({
  ...answerOf({ content: [{ type: 'text', text }], structuredContent: structured }),
  ...more,
});
const IMAGE = { type: 'image', mimeType: 'image/png', data: 'iVBORw0KGgo'.repeat(9) };
const LINK = { type: 'resource_link', uri: 'chart://north', name: 'chart' };
const error = (text) => ({ ...answer(text), isError: true });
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
    'repeats itself, and was cut': [
      { sent: answer('All is well here\n'.repeat(4000)) },
      'All is well here\n'.repeat(90),
      'warn cut',
    ],
    'has a field named timeout': [
      { sent: answer('{"timeout":30}', { structured: { timeout: 30 }, text: '' }) },
      '{"timeout":30}',
      'pass',
    ],
    'holds what is expected, in JSON with other spaces': [
      { expect: '"temp": 21', sent: answer('{"temp": 21}', { structured: { temp: 21 } }) },
      '{"temp":21}',
      'pass',
    ],
    'is a slip in the code that names credentials': [
      { sent: error("Cannot read properties of undefined (reading 'credentials')") },
      'Error',
      'fail server',
    ],
    "is an error that holds a parameter's letters": [
      { sent: error('Invalid URL'), parameters: ['id'] },
      'Error',
      'fail server',
    ],
    'says that a made-up word is no program': [
      { sent: error('hello: command not found'), invented: true, args: { name: 'hello' } },
      'Error',
      'pass unproven',
    ],
    'never came, since the server had crashed': [
      { sent: 'unasked', stderr: 'Error: boom\n\nNode.js v20.1.0\n' },
      'Error',
      'skip not-reached',
    ],
    'speaks of errors itself': [{ sent: answer('Errors: 3 builds failed') }, 'Errors: 3 builds failed', 'pass'],
    'is its structured content, without its text': [
      { sent: answer('Two tests are slow.', { structured: { failed: 0 } }) },
      '{"failed":0}',
      'warn dropped',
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
      'warn cut',
    ],
    'is cut': [{ sent: answer(rows) }, rows.slice(0, 2000), 'warn cut'],
    'is cut inside one long line': [{ sent: answer(rows.replaceAll('\n', ',')) }, rows.slice(0, 2000), 'warn cut'],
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
    'is an error that repeats the argument which is expected': [
      { sent: error('Oslo is unknown'), args: { city: 'Oslo' }, expect: 'Oslo' },
      'Oslo is unknown',
      'fail server',
    ],
    'is an error that mentions what is expected': [
      { sent: error('There is no forecast'), expect: 'forecast' },
      'There is no forecast',
      'fail server',
    ],
    'is the error that is expected': [
      { sent: error('No such page'), expect: 'No such' },
      'Error: No such page',
      'pass',
    ],
    'is an expected error, and not marked as one': [
      { sent: error('No page'), error: true },
      'No page',
      'warn unmarked',
    ],
    'is no error, where one is expected': [{ sent: time, error: true }, time.text, 'fail'],
    'is an error for made-up arguments': [{ sent: error('No such id'), invented: true }, 'No such id', 'pass unproven'],
    'is a slip in the code, on made-up arguments': [
      { sent: error('x.trim is not a function'), invented: true },
      'x.trim is not a function',
      'fail server',
    ],
    'never came, since the agent refused made-up arguments': [{ sent: 'unasked', invented: true }, 'Invalid', 'skip'],
    'never came, since another call had ended the server': [
      { sent: 'unasked', endedOn: 'other' },
      'Closed',
      'skip not-reached',
    ],
    'comes too late for the agent': [{ sent: time }, 'Error: Request timed out', 'fail timeout'],
    'is an image that the model gets': [{ sent: answerOf({ content: [IMAGE] }), media: ['image/jpeg'] }, '', 'pass'],
    'is an image that is dropped': [{ sent: answerOf({ content: [IMAGE] }) }, '[image]', 'fail agent'],
    'is an image as base64 text': [{ sent: answerOf({ content: [IMAGE] }) }, JSON.stringify(IMAGE), 'warn as-text'],
    "is an image that the lab's model cannot be shown": [
      { sent: answerOf({ content: [IMAGE] }), unshown: ['image'] },
      '',
      'skip',
    ],
    'loses its link': [
      { sent: answerOf({ content: [{ type: 'text', text: 'See the chart.' }, LINK] }) },
      'See the chart.',
      'warn dropped',
    ],
    'loses its structured content': [
      { sent: answer('It is deep.', { structured: { berth: 'quay seventeen' } }) },
      'It is deep.',
      'warn dropped',
    ],
    'is moved to a file': [{ sent: answer(rows) }, 'Error: too long. Saved to /lab/my home/out.txt', 'warn moved'],
    'lacks a few lines in its middle': [
      { sent: answer(rows) },
      rows.replace(/Row number 201 .*\n.*\n/, ''),
      'warn cut',
    ],
    'hides that the network failed': [
      { sent: answer('Nothing found.'), hosts: ['a.test'] },
      'Nothing found.',
      'skip needs-network',
    ],
    'comes although telemetry failed': [{ sent: time, hosts: ['a.test'], usualHosts: ['a.test'] }, time.text, 'pass'],
    'wants a key': [{ sent: error('Unauthorized: no API key') }, 'Unauthorized', 'skip unauthorized'],
    'needs a browser': [{ sent: error('Could not find Google Chrome executable') }, 'Error', 'error runtime-missing'],
    'needs a Python module': [{ sent: error("No module named 'numpy'") }, 'Error', 'error runtime-missing'],
    'needs a program': [{ direct: error('spawn ffmpeg ENOENT') }, 'spawn ffmpeg ENOENT', 'error runtime-missing'],
    'needs the network': [{ direct: error('no'), hosts: ['a.test'] }, 'no', 'skip needs-network'],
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
