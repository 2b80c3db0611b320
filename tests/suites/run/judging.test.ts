import { expect } from 'chai';
import { arrival, markerLines, SentText } from '../../../src/lab/evidence/arrival.ts';
import { intentOf } from '../../../src/lab/evidence/hook-output.ts';
import { lostKeys } from '../../../src/suites/run/files.ts';
import { underTest } from '../../../src/suites/run/mcp/calls.ts';

describe('whether a text arrived', () => {
  const body = Array.from({ length: 100 }, (_, index) => `Step ${index}: say "<hello>" & wait.`).join('\n');
  const state = (sent) => arrival(markerLines(body), '', new SentText(sent)).state;

  it('sees through escaping', () => {
    expect([state(JSON.stringify(body)), state(body.replaceAll('&', '&amp;').replaceAll('<', '&lt;'))]).to.eql([
      'whole',
      'whole',
    ]);
  });

  it('tells a cut text from an absent one', () => {
    expect([state(body.slice(0, 300)), state('No such skill.')]).to.eql(['cut', 'absent']);
  });

  it('is cut if its end is lost, however little that is', () => {
    expect(state(body.slice(0, -40))).to.equal('cut');
  });

  it('is unknown, not whole, if there is nothing to look for', () => {
    for (const empty of ['', '$ARGUMENTS', '"{{args}}".', '!`git status`'])
      expect(arrival(markerLines(empty), '', new SentText('anything')).state, empty).to.equal('unknown');
  });

  it('is sought after a placeholder too', () => {
    expect(markerLines('$ARGUMENTS is what to review.')).to.eql(['is what to review.']);
  });

  it('takes a short text only as a word, and a text from elsewhere not at all', () => {
    expect([new SentText('a hook').has('ok'), new SentText('{"text":"ok"}').has('ok')]).to.eql([false, true]);
    const line = 'Always use tabs in this project.';
    expect([line, `${line} ${line}`].map((text) => new SentText(text, line).has(line))).to.eql([false, true]);
  });

  it('takes no line as proof that the listing already held', () => {
    expect(
      markerLines('The same as the description.\nOnly in the body.', new SentText('The same as the description.')),
    ).to.eql(['Only in the body.']);
  });
});

describe('calling tools', () => {
  it("takes the author's arguments, and makes up those of a read-only tool only in a sandbox", () => {
    const calls = (tool, config = [], mayInvent = false) =>
      underTest('s', { name: 't', inputSchema: {}, ...tool }, { calls: config }, mayInvent).calls.map(
        ({ args }) => args,
      );
    const annotations = { readOnlyHint: true };
    const inputSchema = { type: 'object', required: ['a'] };
    expect([calls({ annotations, inputSchema }, [], true), calls({ inputSchema }, [], true)]).to.eql([
      [{ a: 'hello' }],
      [],
    ]);
    expect([calls({}), calls({ annotations, inputSchema: { required: ['a'] } }), calls({ annotations })]).to.eql([
      [],
      [],
      [{}],
    ]);
    expect(
      calls({}, [
        { tool: 's/t', args: { a: 1 } },
        { tool: 'other/t', args: {} },
      ]),
    ).to.eql([{ a: 1 }]);
  });
});

describe('what a hook asks for', () => {
  it('is read from plain text, from JSON, and from the last of several objects', () => {
    const context = (stdout) => intentOf({ stdout, code: 0 }, 'SessionStart').context;
    const outputs = ['Hello', '{\n"additionalContext": "Hello"\n}', '{"async":true}\n{"metrics":{}}\n'];
    expect(outputs.map(context)).to.eql(['Hello', 'Hello', '']);
  });
});

describe("the user's own config", () => {
  it('may gain keys, and may neither lose nor change one', () => {
    expect(lostKeys({ a: { b: 1, c: [1] }, d: 2 }, { a: { b: 1, c: [], x: 0 } })).to.eql(['a.c', 'd']);
  });
});
