import { expect } from 'chai';
import { pickVersion } from '../../src/sandbox/published.ts';

const versions = ['0.17.0', '0.170.0', '0.170.2', '0.170.3-alpha.1', '0.171.0-linux-x64', '0.171.0', '0.180.0'];
const published = { package: 'agent', versions, tags: { latest: '0.171.0' } };

describe('a wanted version', () => {
  const picks = { '0.170': '0.170.2', '0.17': '0.17.0', '<0.171': '0.170.2', 'v0.170.0': '0.170.0', latest: '0.171.0' };
  for (const [wanted, version] of Object.entries(picks))
    it(`${wanted} is ${version}`, () => expect(pickVersion(published, wanted)).to.equal(version));

  it('that is not there is refused, with its neighbours', () => {
    for (const wanted of ['nightly', 'constructor', ' '])
      expect(() => pickVersion(published, wanted)).to.throw(/Could not find/);
    expect(() => pickVersion(published, '0.175'))
      .to.throw()
      .with.property('hint')
      .that.matches(/0.171.0 and 0.180.0/);
  });
});
