import { expect } from 'chai';
import { excludedBy } from '../../../src/lab/install/place-parts.ts';

describe('a feature that the lab cannot use', () => {
  it("is unsupported only if the agent's users lack it too", () => {
    const unsupported = (more) => excludedBy({ lacks: 'No.', ...more }).unsupported;
    expect([{}, { inUi: true }, { withAccount: true }].map(unsupported)).to.eql([true, false, false]);
  });
});
