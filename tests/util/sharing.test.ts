import { expect } from 'chai';
import fc from 'fast-check';
import { sharing } from '../../src/util/json.ts';

describe('sharing', () => {
  it('never changes what a value says', () => {
    const property = fc.property(fc.json(), fc.json(), (earlier, next) => {
      for (const before of [earlier, next])
        expect(JSON.stringify(sharing(JSON.parse(before), JSON.parse(next)))).to.equal(
          JSON.stringify(JSON.parse(next)),
        );
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });

  it('keeps one copy of what a request repeats', () => {
    const earlier = { tools: [{ name: 'a' }], messages: [{ text: 'Hi' }] };
    const next = sharing(earlier, { tools: [{ name: 'a' }], messages: [{ text: 'Hi' }, { text: 'More' }] });
    expect(next.tools).to.equal(earlier.tools);
    expect(next.messages[0]).to.equal(earlier.messages[0]);
    expect(earlier.messages).to.have.length(1);
  });
});
