import { expect } from 'chai';
import { dialects } from '../../src/model/dialects/index.ts';
import { ScriptRunner } from '../../src/model/script.ts';
import { recorded } from '../support/recordings.ts';

const SPEAKERS = { anthropic: 'claude-code', chat: 'opencode', gemini: 'gemini-cli', responses: 'codex' };
const GREET = { anthropic: 'mcp__hello__greet', chat: 'hello_greet', gemini: 'mcp_hello_greet' };

for (const [name, dialect] of Object.entries(dialects)) {
  describe(`the ${name} dialect, on a recorded request`, () => {
    const { path, sent: body } = recorded(SPEAKERS[name], 'hello-mcp').main.requests.at(-1);
    const { tools, supplied } = dialect.read(body);

    it('is the only one that takes its route', () => {
      expect(Object.values(dialects).filter(({ route }) => route.test(path))).to.eql([dialect]);
    });

    it("finds the prompt, and the tool's result under our call id", () => {
      expect(supplied.filter(({ text }) => text.includes('Show what you can do.')).map(({ role }) => role)).to.eql([
        'user',
      ]);
      const result = supplied.findLast(({ role }) => role === 'tool');
      expect(result.text).to.include('Well met, stranger.');
      expect(result.callId).to.match(/call_turn1_\d_0$/);
    });

    it('finds the tools', () => {
      if (name === 'responses') expect(tools[0]).to.include({ namespace: 'functions', name: 'exec' });
      else {
        const greet = tools.find((tool) => tool.name === GREET[name]);
        expect(greet.description).to.equal('Returns the greeting of the day.');
        expect(greet.schema.properties).to.have.property('name');
      }
    });

    it('survives a body of the wrong shape', () => {
      const junk = { tools: [null, 3], messages: 'x', input: [7], contents: [{ parts: {} }] };
      expect(dialect.read(junk).tools).to.eql([]);
    });
  });
}

describe('a chat request that forces its only tool', () => {
  it('offers none, and so is a side request', () => {
    const title = { type: 'function', function: { name: 'title' } };
    const count = (body) => dialects.chat.read(body).tools.length;
    expect(count({ tools: [title], tool_choice: title })).to.equal(0);
    expect(count({ tools: [title], tool_choice: 'auto' })).to.equal(1);
    expect(count({ tools: [title, { type: 'function', function: { name: 'b' } }], tool_choice: title })).to.equal(2);
  });
});

describe("the model's own words", () => {
  it('are never taken for something that the agent supplied', () => {
    const text = 'our own words';
    const bodies = {
      anthropic: { messages: [{ role: 'assistant', content: [{ type: 'text', text }] }] },
      chat: { messages: [{ role: 'assistant', content: text }] },
      gemini: { contents: [{ role: 'model', parts: [{ text }] }] },
      responses: {
        input: [
          { role: 'assistant', content: [{ text }] },
          { type: 'custom_tool_call', input: text },
        ],
      },
    };
    for (const [name, body] of Object.entries(bodies))
      expect(JSON.stringify(dialects[name].read(body))).not.to.include(text);
  });
});

describe('a script', () => {
  it('answers a retry with the same reply, and runs the script once', async () => {
    const seen = [];
    const conversation = new ScriptRunner('main', async (talk) => {
      seen.push((await talk.call([{ name: 'a', args: {} }])).results[0].text);
      return 'bye';
    });
    const first = await conversation.reply({ supplied: [] });
    expect(await conversation.reply({ supplied: [] })).to.eql(first);
    const answered = { supplied: [{ role: 'tool', text: 'got a', callId: first.calls[0].id }] };
    expect([await conversation.reply(answered), await conversation.reply(answered)]).to.eql([
      { text: 'bye' },
      { text: 'bye' },
    ]);
    expect(seen).to.eql(['got a']);
  });
});
