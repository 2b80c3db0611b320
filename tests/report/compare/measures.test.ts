import { expect } from 'chai';
import { promptChange, schemaChanges } from '../../../src/report/compare/measures.ts';
import { summaryOf } from '../../../src/suites/run/mcp/summaries.ts';
import { Redactor } from '../../../src/util/redact.ts';
import { cell } from '../samples.ts';

const summary = (inputSchema, { description = 'Greets.', offered = inputSchema } = {}) =>
  summaryOf({ id: 'tool:s/t', description, inputSchema }, { name: 't', schema: offered });
const between = (...tools) =>
  schemaChanges(...tools.map((tool) => cell('s', 'codex', [], { tools: [tool] })))
    .map(({ message }) => message)
    .join();
const [text, number] = [{ type: 'string' }, { type: 'number' }];
const base = { properties: { a: text, b: text, c: { ...text, enum: ['x', 'y'] } }, required: ['a', 'c'] };

describe("changes to a tool's schema", () => {
  it('names each parameter that changed', () => {
    const now = { properties: { b: number, c: { ...text, enum: ['x'] }, d: text }, required: ['b', 'c', 'd'] };
    expect(between(summary(base), summary(now))).to.equal(
      'Parameters: `a` is gone, `b` is now required, `b` takes number in place of string, `c` has other values, bounds, fields or wording, `d` is new and required.',
    );
  });

  it('does not go by order', () => {
    const now = { required: ['c', 'a'], properties: { c: { enum: ['y', 'x'], ...text }, b: text, a: text } };
    expect(between(summary(base), summary(now))).to.equal('');
  });

  it("tells the server's changes from the agent's", () => {
    expect(between(summary(base), summary({ ...base, $defs: {} }))).to.equal('Its schema changed.');
    expect(between(summary(base), summary(base, { description: 'Waves.' }))).to.equal('Its description changed.');
    expect(between(summary(base), summary(base, { offered: {} }))).to.include('the agent offers it');
  });

  it('keeps a record that is small and holds no secret', () => {
    const secret = 'hunter2-hunter2';
    const kept = summary({ properties: { [secret]: { type: secret }, key: { default: 'a default' } } });
    expect(JSON.stringify(new Redactor([secret]).data(kept))).not.to.match(/hunter|a default/);
    const deep = Array.from({ length: 20_000 }).reduce((items) => ({ items }), {});
    const wide = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`${at}`.repeat(300), text]));
    expect(JSON.stringify(summary({ properties: { ...wide, '!': deep } })).length).to.be.below(12_000);
    expect(summary(null).parameters).to.eql([]);
  });
});

describe('changes to the size of the prompt', () => {
  it('are told only where both sides measured it', () => {
    const sized = (promptChars) => cell('s', 'codex', [], { promptChars });
    expect(promptChange(sized(0), sized(1200))[0].message).to.include('1,200 more than the 0 before');
    expect([...promptChange(sized(5), sized(5)), ...promptChange(sized(undefined), sized(5))]).to.eql([]);
  });
});
