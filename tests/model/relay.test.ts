import { createServer } from 'node:http';
import { connect } from 'node:net';
import { expect } from 'chai';
import { execa } from 'execa';
import { Budget } from '../../src/model/budget.ts';
import { dialects } from '../../src/model/dialects/index.ts';
import { relay } from '../../src/model/relay.ts';
import { modelServer } from '../../src/model/server.ts';
import { KEY, listen, startUpstream } from '../support/upstream.ts';

const PATHS = {
  anthropic: '/v1/messages?beta=true',
  chat: '/v1/chat/completions',
  responses: '/v1/responses',
  gemini: '/v1beta/models/some-model:streamGenerateContent?alt=sse',
};

describe('the live relay', () => {
  const open = [];
  afterEach(() => {
    for (const server of open.splice(0)) server.close();
  });

  async function relayed({ answer = () => ({ text: 'Hi' }), dialect = 'anthropic', key = KEY, base = '', caps } = {}) {
    const upstream = await startUpstream(answer);
    const [answers, faults] = [[], []];
    const model = relay({
      upstream: { url: upstream.url + base, key },
      budget: new Budget({ maxRequests: 100, maxTokens: 1e6, ...caps }),
      onAnswer: (it) => answers.push(it),
    });
    const onError = (error) => faults.push(error.message);
    const front = await listen(
      modelServer(dialects[dialect], () => ({ model, maxRequests: 99, requests: [], onError })),
    );
    open.push(upstream, front);
    const headers = { 'x-api-key': 'dummy', authorization: 'Bearer dummy', cookie: 'a=b', 'anthropic-version': '1' };
    const ask = (path = PATHS[dialect]) =>
      fetch(front.url + path, { method: 'POST', headers, body: '{"stream":true}' }).then(
        async (reply) => ({ status: reply.status, text: await reply.text() }),
        () => undefined,
      );
    return { url: front.url, ask, answers, faults, requests: upstream.requests, upstream };
  }

  const post = (url, body, headers) => fetch(url, { method: 'POST', body: JSON.stringify(body), headers });
  const event = (delta, finish_reason = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;

  it('passes events on as they come, hides a key that is cut in two, and counts the reply before its end', async () => {
    let upstreams;
    const { url, answers } = await relayed({
      dialect: 'chat',
      answer(_, response) {
        upstreams = response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write(event({ content: 'One ' }) + event({ content: KEY }).slice(0, 50));
      },
    });
    const reader = (await post(url + PATHS.chat, { stream: true })).body
      .pipeThrough(new TextDecoderStream())
      .getReader();
    expect((await reader.read()).value).to.equal(event({ content: 'One ' }));
    upstreams.write(event({ content: KEY }).slice(50));
    expect((await reader.read()).value).to.equal(event({ content: '[key]' }));
    upstreams.write(event({}, 'stop'), () => setTimeout(() => upstreams.end(), 50));
    expect((await reader.read()).value).to.equal(event({}, 'stop'));
    expect(answers.map(({ text }) => text)).to.eql(['One [key]']);
  });

  it("passes on the header that says how Codex's body is to be read, and none that names a session", async () => {
    const { url, requests } = await relayed({ dialect: 'responses' });
    const lite = { 'x-openai-internal-codex-responses-lite': 'true' };
    await post(url + PATHS.responses, {}, { ...lite, 'session-id': '1' });
    expect(requests[0].headers).to.include(lite).and.not.have.property('session-id');
  });

  it('gives `max_tokens` its newer name once a provider has asked for that', async () => {
    const message =
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.";
    const { url, requests } = await relayed({
      dialect: 'chat',
      answer: ({ body }, response) =>
        body.max_tokens ? void response.writeHead(400).end(JSON.stringify({ error: { message } })) : { text: 'Hi' },
    });
    for (const _ of [1, 2]) expect((await post(url + PATHS.chat, { max_tokens: 8 })).status).to.equal(200);
    expect(requests.map(({ body }) => body)).to.eql([
      { max_tokens: 8 },
      { max_completion_tokens: 8 },
      { max_completion_tokens: 8 },
    ]);
  });

  it('goes through the proxy that the variables name', async () => {
    const upstream = await startUpstream(() => ({ text: 'Hi' }));
    const asked = [];
    const proxy = await listen(
      createServer().on('connect', ({ url }, socket) => {
        asked.push(url);
        const far = connect(new URL(upstream.url).port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
        socket
          .on('error', () => {})
          .pipe(far.on('error', () => {}))
          .pipe(socket);
      }),
    );
    open.push(upstream, proxy);
    const script = `const { post } = await import('./src/model/upstream-reply.ts');
      const reply = await post('http://provider.crosslab.test/v1/messages', { 'x-api-key': '${KEY}' }, '{}', AbortSignal.timeout(9000));
      console.log(reply.status); process.exit();`;
    const argv = ['--import', 'tsx', '--input-type=module', '-e', script];
    const { stdout } = await execa(process.execPath, argv, { env: { HTTP_PROXY: proxy.url }, extendEnv: false });
    expect([stdout, asked]).to.eql(['200', ['provider.crosslab.test:80']]);
  });

  for (const [dialect, path] of Object.entries(PATHS)) {
    it(`swaps the dummy key for the real one in ${dialect}`, async () => {
      const { ask, answers, requests } = await relayed({ dialect });
      expect((await ask()).text).to.contain('Hi');
      expect(requests[0].path).to.equal(path);
      expect(JSON.stringify(requests[0].headers)).to.not.match(/dummy|cookie/);
      expect(requests[0].body.stream_options).to.eql(dialect === 'chat' ? { include_usage: true } : undefined);
      expect(answers[0].usage).to.eql({ input: 1000, output: 50 });
    });
  }

  it("takes a base URL with a version of its own, and drops the agent's key from the query", async () => {
    const { ask, requests } = await relayed({ dialect: 'chat', base: '/api/v2/' });
    await ask('/v1/chat/completions?key=dummy');
    expect(requests[0].path).to.equal('/api/v2/chat/completions');
  });

  it('lends the key to completion endpoints only', async () => {
    const { ask, requests } = await relayed();
    for (const path of ['/v1/files?x=/messages', '/v1/threads/1/messages'])
      expect((await ask(path)).status).to.equal(404);
    expect(requests).to.eql([]);
  });

  it('hides a key that the upstream echoes', async () => {
    const { ask, answers } = await relayed({ answer: () => ({ text: `Your key is ${KEY}` }) });
    expect(JSON.stringify([await ask(), answers]))
      .to.contain('Your key is [key]')
      .and.not.contain(KEY);
  });

  it('stops at the first 401, and does not repeat the key', async () => {
    const { ask, faults, requests } = await relayed({ key: 'sk-not-the-key' });
    await ask();
    await ask();
    expect(faults[1]).to.match(/^Live relay: 127.0.0.1:\d+ answered 401: Bad key \[key\]$/);
    expect(requests).to.have.length(1);
  });

  for (const status of [307, 404, 429, 500, 529, 200]) {
    it(`takes ${status} with an error for the upstream's fault`, async () => {
      const answer = (_, response) =>
        void response.writeHead(status, { location: '/v2/messages' }).end('{"error":"No"}');
      const { ask, faults, requests } = await relayed({ answer });
      expect(await ask()).to.equal(undefined);
      expect(faults[0]).to.contain(`answered ${status}: No`);
      expect(requests).to.have.length(1);
    });
  }

  it('lets the agent see a 400', async () => {
    const { ask, faults } = await relayed({
      answer: (_, response) => void response.writeHead(400).end('{"error":"No"}'),
    });
    expect([(await ask()).status, faults]).to.eql([400, []]);
  });

  it('says so when the upstream hangs up', async () => {
    const { ask, faults } = await relayed({ answer: (_, response) => void response.destroy() });
    await ask();
    expect(faults[0]).to.contain('did not answer');
  });

  for (const [caps, message] of [
    [{ maxRequests: 2 }, '2 requests'],
    [{ maxTokens: 2000 }, '2,000 tokens'],
  ]) {
    it(`sends nothing past the cap of ${message}`, async () => {
      const { ask, faults, requests } = await relayed({ caps });
      for (let round = 0; round < 3; round++) await ask();
      expect(requests).to.have.length(2);
      expect(faults).to.eql([`Live relay: the cap of ${message} is reached.`]);
    });
  }

  it('counts requests in flight against the token cap', () => {
    const budget = new Budget({ maxRequests: 9, maxTokens: 100 });
    const settle = budget.book(100);
    expect(() => budget.book(1)).to.throw('100 tokens');
    settle({ input: 50, output: 10 });
    expect(budget.refusal).to.equal(undefined);
  });
});
