import { expect } from 'chai';
import { trafficOf } from '../../../src/lab/evidence/server-traffic.ts';

describe('the handshake on a tapped wire', () => {
  const output = '{"id":1,"result":{}}\n';
  const opening = '{"id":1,"method":"initialize"}\n';

  it('has not succeeded if the answer came after the agent had given up', () => {
    const inputs = [opening, `${opening}{"method":"notifications/initialized"}\n`];
    expect(inputs.map((input) => trafficOf([{ input, output }]).greeted)).to.eql([false, true]);
  });
});
