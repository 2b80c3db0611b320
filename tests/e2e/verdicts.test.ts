import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { errorOf, folder, reportOf, statuses } from '../support/cli.ts';

const hook = (event, command) => JSON.stringify({ hooks: { [event]: [{ hooks: [{ type: 'command', command }] }] } });

async function cellOf(files) {
  const { report } = await reportOf(['run', folder(files), '--framework', 'claude-code', '--sandbox', 'local']);
  return report.cells[0];
}

describe('verdicts that would be easy to get wrong', function () {
  this.timeout(300_000);

  it('a command that ends its own shell was not blocked', async () => {
    const cell = await cellOf({
      '.claude/settings.json': hook('PreToolUse', 'true'),
      'crosslab.yaml': 'shell: [{ run: "false || exit 1", blocked: true }]',
    });
    expect(statuses(cell)['shell:false || exit 1 used']).to.equal('fail');
  });

  it('a copy that the subject made of itself is not removed', async () => {
    const cell = await cellOf({
      '.claude-plugin/plugin.json': '{ "name": "copier" }',
      'notes.txt': 'A text that is long enough to be known again anywhere.',
      'hooks/hooks.json': hook('SessionStart', 'cp "${CLAUDE_PLUGIN_ROOT}/notes.txt" ~/stray.txt'),
    });
    expect(statuses(cell)['hook:SessionStart removed']).to.equal('fail');
  });

  it('a hook that stops the agent halfway keeps no other part from being tested', async () => {
    const cell = await cellOf({
      '.claude/settings.json': hook('PostToolUse', `echo '{"continue": false}'`),
      '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps.\n---\nHelp with the sails.\n',
    });
    expect(statuses(cell)).to.include({ 'hook:PostToolUse used': 'pass', 'subagent:helper used': 'pass' });
  });

  it('an agent that ends halfway has dropped nothing', async () => {
    const cell = await cellOf({
      '.claude/settings.json': hook('PostToolUse', 'kill -TERM $PPID; sleep 5'),
      '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps.\n---\nHelp.\n',
    });
    expect(errorOf(cell)).to.match(/before the model had asked for every part/);
    expect(statuses(cell)).not.to.have.property('subagent:helper advertised');
  });

  it("a server's address that cannot be read is a missing setting, or its own fault", async () => {
    const mcpServers = { unset: { type: 'http', url: '${MCP_URL}' }, bare: { type: 'http', url: 'mcp.invalid/mcp' } };
    const { checks } = await cellOf({ '.mcp.json': JSON.stringify({ mcpServers }) });
    expect(
      checks.filter(({ id }) => id === 'advertised').map(({ part, status, cause }) => [part, status, cause]),
    ).to.eql([
      ['server:unset', 'error', 'needs-secret'],
      ['server:bare', 'fail', 'server'],
    ]);
  });

  it("another program on a server's port is not probed in its place", async () => {
    const other = createServer((socket) => socket.destroy()).unref();
    await once(other.listen(0, '127.0.0.1'), 'listening');
    const web = { type: 'http', url: `http://127.0.0.1:${other.address().port}/mcp` };
    const dir = folder({ '.mcp.json': JSON.stringify({ web }), 'crosslab.yaml': 'start: { web: [sleep, "60"] }' });
    const { report } = await reportOf(['probe', dir]);
    other.close();
    expect(errorOf(report.cells[0])).to.match(/already in use/);
  });
});
