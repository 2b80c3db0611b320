import { expect } from 'chai';
import { schemaCheck } from '../../../src/suites/run/checks/schema.ts';
import { verdicts } from '../../../src/util/checks.ts';

const judge = (schema, description) =>
  schemaCheck(verdicts('schema', 't'), schema, { name: 't', description }, 'It')[0];

describe("a tool's schema", () => {
  const place = { properties: { city: { description: 'The name of a city' }, near: { $ref: '#/$defs/place' } } };

  for (const [form, where] of Object.entries({
    $ref: { $ref: '#/$defs/place' },
    anyOf: { anyOf: [place, { type: 'null' }] },
  })) {
    it(`is followed through ${form}, even in a loop`, () => {
      const schema = { properties: { where }, $defs: { place } };
      expect(judge(schema, 'where: { city: string, near: unknown }').message).to.include('the description of city');
      expect(judge(schema, 'where: { city: string /* The name of a city */, near }').status).to.equal('pass');
    });
  }

  it('does not take a word of a description for a bound', () => {
    const schema = { properties: { limit: { description: 'The maximum to return', maximum: 9 } } };
    expect(judge(schema, 'limit: number // The maximum to return').cause).to.equal('unbounded');
  });
});
