import { mock } from 'node:test';
import { expect } from 'chai';
import { followUp } from '../../../src/suites/run/mcp/follow-up.ts';

describe("a server's prompt", () => {
  afterEach(() => mock.restoreAll());

  it('gets more time in an agent whose first turn was slow', async () => {
    const timeout = mock.method(AbortSignal, 'timeout');
    const inspection = { ok: true, prompts: [{ name: 'p' }] };
    const server = { part: { name: 's' }, tools: [], traffic: { greeted: true }, inspection };
    const lab = { driver: { conversation: {}, mcp: { prompt: () => 'p' } }, ask: async () => ({}) };
    const installation = { pluginOf() {}, serverTaps: { take() {} } };
    await followUp(server, { transcript: { exit: { durationMs: 45_000 } } }, lab, installation);
    expect(timeout.mock.calls.map((call) => call.arguments)).to.eql([[75_000]]);
  });
});
