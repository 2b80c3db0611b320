import { expect } from 'chai';
import { spanOf } from '../../../src/suites/bisect/span.ts';

const versions = ['0.9.0', '0.9.0-linux-x64', '0.10.0-alpha.1', '0.10.0', '0.10.1', '0.11.0-linux-x64', '0.11.0'];
const published = { package: 'agent', versions, tags: { latest: '0.11.0' } };

describe('the releases between two ends', () => {
  it('hold no prerelease and no build for one system', () => {
    expect(spanOf(published, { good: '0.9', bad: 'latest' })).to.eql({
      ends: { good: '0.9.0', bad: '0.11.0' },
      between: ['0.10.0', '0.10.1'],
    });
  });

  it('run backwards from a good end that is the newer', () => {
    expect(spanOf(published, { good: 'latest', bad: '0.10.0-alpha.1' }).between).to.eql(['0.10.1', '0.10.0']);
  });

  it('need two different ends', () => {
    expect(() => spanOf(published, { good: '0.11', bad: 'latest' })).to.throw(/both mean 0.11.0/);
  });
});
