import { expect } from 'chai';
import { HookTaps } from '../../../src/lab/install/hook-taps.ts';

describe('hooks that the agent does not wait for', () => {
  it('are waited for until they end, and each only once', async () => {
    const codes = [1, 1, 0];
    const sandbox = {
      paths: { lab: '/lab' },
      read: async () => Buffer.from('/lab/taps/a/1\n'),
      run: async () => ({ code: codes.shift() ?? expect.fail('It was asked after again.') }),
    };
    const taps = new HookTaps(sandbox);
    await taps.catchUp();
    expect(codes).to.eql([]);
    await taps.catchUp();
  });
});
