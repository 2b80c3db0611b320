import { expect } from 'chai';
import { BROKEN_LINE, stepsOf } from '../../../src/suites/conformance/mocks/streams.ts';
import { checkOutput, checkText } from '../../../src/suites/conformance/provider/fidelity.ts';
import { checkNotifications, checkResponse } from '../../../src/suites/conformance/provider/matchers.ts';

const out = (text, is_final = false) => ({ kind: 'output', session_id: 's', text, is_final });
const final = (text) => out(text, true);
const play = (mock, stream = 'streaming-short') => ({ mock, stream, steps: stepsOf(mock, stream) });

describe("a provider's text", () => {
  for (const [name, played, events] of [
    ['chunks alone', play('claude'), [out('Hello '), out('world'), out('!')]],
    ['chunks, then all of it again as final', play('claude'), [out('Hello '), out('world!'), final('Hello world!')]],
    ['a last chunk marked as final', play('claude'), [out('Hello '), out('world'), final('!')]],
    [
      "codex's cumulative lines as finals",
      play('codex'),
      [final('Hello '), final('Hello world'), final('Hello world!')],
    ],
    [
      'a broken line passed on',
      play('claude', 'error-recovery'),
      [out('Working... '), out(BROKEN_LINE), out('recovered.')],
    ],
  ]) {
    it(`may be ${name}`, () => expect(() => checkText(played, events)).not.to.throw());
  }

  for (const [name, played, events, said] of [
    ['reordered', play('claude'), [out('Hello '), out('!'), out('world')], 'Chunk 2 of 3'],
    [
      'cut short, with a whole final',
      play('claude'),
      [out('Hello '), out('world'), final('Hello world!')],
      'Chunk 3 of 3',
    ],
    ['cut short', play('claude'), [out('Hello '), out('world')], 'no more output came'],
    ['longer than the stream', play('claude'), [out('Hello '), out('world!'), out('!')], 'The text was complete'],
    ['cumulative lines as chunks', play('codex'), [out('Hello '), out('Hello world')], 'Chunk 2 of 3'],
    ['one buffered final', play('codex'), [final('Hello world!')], 'came as one output'],
  ]) {
    it(`may not be ${name}`, () => expect(() => checkText(played, events)).to.throw(said));
  }

  it('must be whole in the result', () => {
    expect(() => checkOutput([play('claude')], { output: 'Hello !' })).to.throw('the mock said "Hello world!"');
  });
});

describe('matchers', () => {
  const events = [
    { kind: 'thinking', text: '' },
    out('ab'),
    { kind: 'toolCall', name: 'shell' },
    { kind: 'toolResult' },
    { kind: 'error', recoverable: true },
    final('ab cd'),
  ];
  const output = (contains) => ({ kind: 'output', contains });

  it('fit in order, and a final output serves several', () => {
    const all = [
      ...[{ kind: 'thinking' }, output('a'), { kind: 'tool_call', name: 'shell' }, { kind: 'tool_result' }],
      ...[{ kind: 'error', recoverable: true }, output('cd'), output('ab')],
    ];
    expect(() => checkNotifications(all, events)).not.to.throw();
  });

  for (const matchers of [
    [output('AB')],
    [{ kind: 'tool_call', name: 'shel' }],
    [{ kind: 'error', recoverable: false }],
    [{ kind: 'tool_result' }, { kind: 'tool_call' }],
    [{ kind: 'thinking' }, { kind: 'thinking' }],
  ]) {
    it(`refuse ${JSON.stringify(matchers)}`, () => {
      expect(() => checkNotifications(matchers, events)).to.throw(`Expected notification ${matchers.length},`);
    });
  }

  it('measure the output in bytes', () => {
    const result = { output: 'é', exit_code: 0 };
    expect(() => checkResponse({ min_output_len: 2 }, result)).not.to.throw();
    expect(() => checkResponse({ min_output_len: 3 }, result)).to.throw('2 bytes, fewer than 3');
    expect(() => checkResponse({ output_contains: 'e' }, result)).to.throw('lacks "e"');
  });
});
