import { once } from 'node:events';
import { expect } from 'chai';
import { renderStream } from '../../../src/suites/conformance/mocks/dialects.ts';
import { openAiServer } from '../../../src/suites/conformance/mocks/openai.ts';

describe('the mock commands', () => {
  const lines = (mock, stream) =>
    renderStream(mock, stream)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));

  it('open and close as the parsers of Animus expect', () => {
    const session_id = 'mock-session-streaming-short';
    const ends = (mock) => [lines(mock, 'streaming-short')[0], lines(mock, 'streaming-short').at(-1)];
    expect(ends('claude')[0]).to.eql({ type: 'system', subtype: 'init', session_id });
    expect(ends('claude')[1]).to.include({ type: 'result', subtype: 'success', result: 'Hello world!', session_id });
    expect(ends('codex').map(({ type }) => type)).to.eql(['thread.started', 'turn.completed']);
    expect(ends('gemini').map(Object.keys)).to.eql([['session_id'], ['stats']]);
    expect(ends('opencode')).to.eql([{ type: 'text', text: 'Hello ' }, { content: 'Hello world!' }]);
  });

  it("repeat codex's text so far on each line", () => {
    expect(lines('codex', 'tool-call-single').flatMap(({ item }) => item?.text ?? [])).to.eql([
      'Looking up... ',
      'Looking up... done.',
    ]);
  });
});

describe('the OpenAI-style mock', () => {
  const plays = [];
  const server = openAiServer('tool-call-single', plays);
  const call = (path, body) =>
    fetch(`http://127.0.0.1:${server.address().port}${path}`, body && { method: 'POST', body: JSON.stringify(body) });
  before(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  after(() => server.close().closeAllConnections());

  async function choices(messages) {
    const events = (await (await call('/v1/chat/completions', { stream: true, model: 'm', messages })).text()).trim();
    expect(events).to.match(/data: \[DONE\]$/);
    return events
      .split('\n\n')
      .slice(0, -1)
      .map((event) => JSON.parse(event.slice(6)).choices[0]);
  }

  it('answers health and models, and refuses to answer without streaming', async () => {
    expect(await (await call('/health')).text()).to.equal('ok');
    expect((await (await call('/v1/models')).json()).data.map(({ id }) => id)).to.eql(['gpt-5', 'gpt-5-mini']);
    expect((await call('/v1/chat/completions', { messages: [] })).status).to.equal(400);
    expect(plays).to.eql([]);
  });

  it('streams a tool call in fragments, and greets a follow-up', async () => {
    const first = await choices([{ role: 'user' }]);
    expect(first.flatMap(({ delta }) => delta.tool_calls?.[0].function.arguments ?? [])).to.eql([
      '',
      '{"cmd":',
      '"ls"}',
    ]);
    expect(first.at(-1).finish_reason).to.equal('tool_calls');
    const second = await choices([{ role: 'tool' }]);
    expect(second.map(({ delta }) => delta.content).join('')).to.equal('Hello again!');
  });
});
