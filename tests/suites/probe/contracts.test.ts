import { expect } from 'chai';
import { headerMarkFault, mirrorHeaders } from '../../../src/mcp/headers.ts';
import { resultFault } from '../../../src/mcp/results.ts';
import { definitionFaults } from '../../../src/mcp/tools.ts';
import { starts } from '../../../src/suites/probe/checks/opening.ts';

const object = (properties = {}, more = {}) => ({ type: 'object', properties, ...more });

describe("a tool's definition", () => {
  it('is validated in the dialect that it names, and by default in 2020-12', () => {
    const tuple = { pair: { type: 'array', items: [{}, {}] } };
    const faults = (more) => definitionFaults({ name: 't', inputSchema: object(tuple, more) }, 'legacy');
    expect(faults({ $schema: 'http://json-schema.org/draft-07/schema#' })).to.eql([]);
    expect(faults({}).join()).to.include('2020-12: properties.pair.items');
  });

  it('may have an output that is no object only from 2026-07-28', () => {
    const tool = { name: 't', inputSchema: object(), outputSchema: { type: 'array' } };
    expect(definitionFaults(tool, 'modern')).to.eql([]);
    expect(definitionFaults(tool, 'legacy').join()).to.include('root of outputSchema');
  });
});

describe("a tool's result", () => {
  const tool = (schema) => ({ name: 't', inputSchema: object(), outputSchema: object({ a: schema }) });

  it('needs no structured content if it is an error', () => {
    expect(resultFault({ content: [], isError: true }, tool({}), 'legacy')).to.equal(undefined);
  });

  it('holds images as bare base64, however large', () => {
    const image = (data) =>
      resultFault({ content: [{ type: 'image', mimeType: 'image/png', data }] }, undefined, 'legacy');
    expect(image(`${'A'.repeat(2 ** 24)}==`)).to.equal(undefined);
    expect(image('data:image/png;base64,AAAA')).to.include('base64');
    expect(image(`${' '.repeat(2 ** 20)}!`)).to.include('base64');
  });

  it('gets a verdict when its schema has a pattern that never finishes', () => {
    const result = { content: [], structuredContent: { a: `${'a'.repeat(80)}!` } };
    expect(resultFault(result, tool({ type: 'string', pattern: '^(a+)+$' }), 'legacy')).to.include('timed out');
  });
});

describe('mirrored headers', () => {
  const marked = (name, type = 'string') => ({ type, 'x-mcp-header': name });

  it('encode what is no plain header value', () => {
    const schema = object({
      a: marked('A'),
      b: marked('B'),
      c: marked('C'),
      deep: object({ d: marked('D', 'integer') }),
    });
    const params = { name: '=?base64?x?=', arguments: { a: ' padded ', b: 'plain text', c: null, deep: { d: -7 } } };
    expect(mirrorHeaders('tools/call', params, schema)).to.eql({
      'mcp-method': 'tools/call',
      'mcp-name': `=?base64?${btoa('=?base64?x?=')}?=`,
      'mcp-param-A': `=?base64?${btoa(' padded ')}?=`,
      'mcp-param-B': 'plain text',
      'mcp-param-D': '-7',
    });
  });

  it('must be named once and reached through properties', () => {
    expect(headerMarkFault(object({ a: marked('A'), b: marked('a') }))).to.include('repeats');
    expect(headerMarkFault(object({ a: marked('A B') }))).to.include('header name');
    expect(headerMarkFault(object({ a: { items: marked('A') } }))).to.include('properties alone');
  });
});

describe('starts', () => {
  it('warns of a server that takes over 10 s of its own', () => {
    const after = (startMs, ownStartMs) =>
      starts([{ startMs, ownStartMs, opening: { label: 'initialize', reply: { type: 'result' } } }], {}).status;
    expect([after(9000), after(11_000), after(11_000, 3000)]).to.eql(['pass', 'warn', 'pass']);
  });
});
