import Ajv from 'ajv';
import { expect } from 'chai';
import { sampleOf } from '../../src/mcp/sample-args.ts';

describe('arguments made from a schema', () => {
  const SCHEMAS = {
    'a default': [{ type: 'string', default: 'Oslo', enum: ['Bergen', 'Oslo'] }, 'Oslo'],
    'an example': [{ type: 'integer', examples: [42] }, 42],
    'a null default': [{ anyOf: [{ type: 'null' }, { enum: ['a'] }], default: null }, 'a'],
    'open bounds': [{ type: 'number', exclusiveMinimum: 5, maximum: 9 }, 6],
    'a bound below one': [{ type: 'number', maximum: 0 }, 0],
    lengths: [{ type: 'array', minItems: 2, items: { type: 'string', maxLength: 2 } }, ['he', 'he']],
    'a reference': [{ $ref: '#/$defs/flag' }, false],
  };
  for (const [what, [value, wanted]] of Object.entries(SCHEMAS)) {
    it(`keep to ${what}`, () => {
      const schema = {
        type: 'object',
        properties: { value, other: {} },
        required: ['value'],
        $defs: { flag: { type: 'boolean' } },
      };
      expect(sampleOf(schema)).to.eql({ value: wanted });
      expect(new Ajv({ strict: false }).validate(schema, sampleOf(schema))).to.equal(true);
    });
  }

  it('stay small for a schema that refers to itself', () => {
    const schema = {
      type: 'object',
      properties: { all: { type: 'array', minItems: 1e9, items: { $ref: '#' } } },
      required: ['all'],
    };
    expect(JSON.stringify(sampleOf(schema))).to.have.length.below(50_000);
  });
});
