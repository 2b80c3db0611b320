import { expect } from 'chai';
import { subjectTargets } from '../../../src/suites/probe/subject-targets.ts';
import { demo } from '../../capability/support.ts';

describe("probe's expected failures", () => {
  it('go to each server that their patterns can match', async () => {
    const entries = [
      { part: 'server:*', check: 'auth-*' },
      { part: 'tool:*', check: 'schema' },
      { part: 'tool:b*/x', check: 'name' },
      { part: 'hook:*', check: 'name' },
      { part: 'server:*', check: '*' },
    ];
    const dir = demo({
      '.mcp.json': { mcpServers: { a: { command: 'x' }, b: { command: 'x' } } },
      'crosslab.yaml': { expectedFailures: entries.map((entry, index) => ({ ...entry, reason: `${index}` })) },
    });
    const targets = await subjectTargets(dir, { headers: {} });
    expect(targets.map(({ expectedFailures }) => expectedFailures.map(({ reason }) => reason).join())).to.eql([
      '0,1',
      '0,1,2',
    ]);
  });
});
