import { expect } from 'chai';
import { HTTP_CHECKS, PROBE_CHECKS } from '../../../src/mcp/probe-checks.ts';
import { checkOf, findings, probeFaults } from './support.ts';

/** By fault: every finding, and what the first one says. */
const PROMPT = {
  none: [[]],
  'legacy-only': [[]],
  'legacy-silent': [[]],
  'modern-only': [[]],
  exclusive: [[]],
  'legacy-dies': [['warn handshake'], 'server/discover, the server exited with code 3'],
  crash: [['fail starts'], 'exited with code 3'],
  banner: [['fail stdout'], '1 line'],
  'no-era': [['fail handshake'], 'neither era'],
  'no-server-info': [['fail handshake'], 'serverInfo is missing'],
  'odd-version': [['fail handshake'], '"1.0"'],
  'answers-twice': [['fail messages'], 'id 1'],
  'text-code': [['fail messages', 'warn unknown-method'], 'code'],
  'asks-client': [['fail messages'], 'roots/list request, which 2026-07-28 forbids. Only under 2026-07-28.'],
  'false-capability': [['fail capabilities'], 'prompts/list'],
  undeclared: [['fail capabilities'], 'does not declare'],
  'list-loops': [['fail lists'], 'repeats an earlier nextCursor'],
  'list-endless': [['fail lists'], '1,000 pages'],
  'list-huge': [['fail lists'], '32 MB'],
  'list-deep': [['fail capabilities'], '200 levels'],
  'nameless-resource': [['fail lists'], 'name is missing'],
  'no-ttl': [['fail lists'], 'ttlMs is missing'],
  'twin-prompts': [['fail unique'], '"ask"'],
  'no-ping': [['warn ping'], '-32601'],
  'ping-kills': [['fail ping'], 'exited'],
  'bad-read': [['fail result'], 'text or blob'],
  'bad-prompt': [['fail result'], 'role'],
  'any-version': [['fail unknown-version'], 'success'],
  'any-tool': [['fail unknown-tool'], 'success'],
  'tool-kills': [['fail unknown-tool'], 'exited'],
  'any-method': [['fail unknown-method'], 'success'],
  'method-kills': [['fail unknown-method'], 'exited'],
  lingers: [['fail exits'], 'still running'],
  orphan: [['fail no-orphans'], 'a process'],
  'wrong-output': [['fail result count'], 'n must be integer'],
  'no-output': [['fail result count'], 'no structuredContent'],
  'bad-content': [['fail result count'], 'content: expected array'],
  'many-tools': [['warn portable'], 'OpenAI takes at most 128 tools'],
  'bad-tools': [
    [
      'fail schema rootless',
      'warn portable rootless',
      'fail schema mistyped',
      'warn portable mistyped',
      'fail schema dangling',
      'warn portable dangling',
      'fail unique twin',
      'warn name two words',
      'warn portable two words',
      'fail name ',
      'warn portable ',
    ],
    'must have type "object"',
  ],
};

/** These use up their time, so they get little. */
const STUCK = {
  hang: [['fail starts'], 'did not answer'],
  flood: [['fail starts', 'fail stdout'], 'did not answer'],
  'endless-line': [['fail starts', 'fail stdout'], 'did not answer'],
  'no-newline': [['fail starts', 'fail stdout'], 'did not answer'],
  'list-hangs': [['fail capabilities'], 'resources/list, the server did not answer'],
  'method-ignored': [['fail unknown-method'], 'did not answer'],
};

describe('crosslab probe on broken servers', function () {
  this.timeout(300_000);
  let cells;
  before(async () => {
    // The slow ones go first, so that their waits overlap.
    const prompt = [...new Set(['lingers', 'orphan', 'legacy-silent', ...Object.keys(PROMPT), 'refused'])];
    const first = await probeFaults(prompt, ['--jobs', '5', '--timeout', '120']);
    const second = await probeFaults(Object.keys(STUCK), ['--jobs', '6', '--timeout', '20']);
    expect([first.exitCode, second.exitCode]).to.eql([1, 1]);
    cells = { ...first.cells, ...second.cells };
  });

  for (const [fault, [expected, words]] of Object.entries({ ...PROMPT, ...STUCK })) {
    it(`${fault}: ${expected.slice(0, 2).join(', ') || 'nothing to report'}`, () => {
      expect(
        findings(cells[fault]),
        JSON.stringify(cells[fault].checks.filter(({ status }) => status !== 'pass')),
      ).to.eql(expected);
      if (words) expect(checkOf(cells[fault], expected[0].split(' ')[1]).message).to.include(words);
    });
  }

  it('has a server that turns each check of stdio red, but for the provider rules, which only warn', () => {
    const checks = Object.values(cells).flatMap((cell) => cell.checks);
    const onStdio = PROBE_CHECKS.filter((id) => !HTTP_CHECKS.includes(id));
    const ids = (some) => [...new Set(some.map(({ id }) => id))];
    expect(ids(checks)).to.have.members(onStdio);
    expect([...ids(checks.filter(({ status }) => status === 'fail')), 'portable']).to.have.members(onStdio);
  });

  it('names each tool that a provider refuses, and the provider', () => {
    const warned = cells.refused.checks.filter(({ id, status }) => id === 'portable' && status === 'warn');
    const providers = warned.map(({ part, message }) => [
      part.split('/')[1],
      message.match(/Anthropic|OpenAI|Gemini/g).join(),
    ]);
    expect(Object.fromEntries(providers)).to.eql({
      'files.read': 'Anthropic,OpenAI',
      ['x'.repeat(130)]: 'Anthropic,OpenAI,Gemini',
      root_any_of: 'Anthropic,OpenAI',
      no_items: 'OpenAI,Gemini',
      no_properties: 'OpenAI',
      bracketed: 'Anthropic',
    });
    expect(findings(cells.refused).join()).not.to.include('fail');
  });

  it('says so when it took silence for the refusal of an era', () => {
    expect(cells['legacy-silent'].notes.join()).to.include('server/discover, the server did not answer');
  });

  it("shows the server's stderr and the exchange with a failure", () => {
    const shown = Object.fromEntries(
      checkOf(cells['tool-kills'], 'unknown-tool').evidence.map(({ kind, text }) => [kind, text]),
    );
    expect(shown.stderr).to.include('the widget is undefined');
    expect(shown.exchange).to.include('crosslab_no_such_tool');
    expect(checkOf(cells['tool-kills'], 'exits')).to.include({ status: 'skip', cause: 'not-reached' });
  });
});
