import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { execa } from 'execa';
import { inspectServer, toolFaults } from '../../../src/mcp/inspect.ts';
import { chooseBackend } from '../../../src/sandbox/choose.ts';
import { settings, skipBecause } from '../../support/needs.ts';
import { FAULTY } from './support.ts';

describe('inspectServer', () => {
  let sandbox;
  const options = { timeoutMs: 30_000, calls: () => [{ tool: 'count', args: {} }] };
  const inspect = (entry) => inspectServer(sandbox, { name: 's', args: [], env: {}, headers: {}, ...entry }, options);
  const faulty = (fault) => inspect({ transport: 'stdio', command: 'node', args: ['faulty.mjs', fault] });
  before(async () => {
    sandbox = await (await chooseBackend('local', settings)).open();
    await sandbox.write(`${sandbox.paths.project}/faulty.mjs`, readFileSync(FAULTY));
  });
  after(() => sandbox.dispose());

  for (const fault of ['legacy-dies', 'modern-only']) {
    it(`lists every page and makes the calls on a ${fault} server`, async () => {
      const { tools, results } = await faulty(fault);
      expect(tools.map(({ name }) => name)).to.eql(['echo', 'count', 'erase']);
      const blocks = [
        { kind: 'text', text: '1' },
        { kind: 'structuredContent', value: { n: 1 } },
      ];
      expect(results).to.eql([{ text: '1', blocks, isError: false }]);
    });
  }

  it('reaches a loopback URL inside the sandbox, and no other', async () => {
    const server = await sandbox.spawn({ argv: ['node', 'faulty.mjs', 'none', 'http'] });
    const [port] = await once(server.stdout, 'data');
    expect((await inspect({ transport: 'http', url: `http://localhost:${Number(port)}/mcp` })).tools).to.have.length(3);
    expect((await inspect({ transport: 'http', url: 'https://mcp.invalid/' })).problem).to.include('loopback');
  });

  it("does not count a busy machine against a server's time to start", async function () {
    if (process.platform !== 'linux') skipBecause(this, 'only Linux tells how long a process waited for a core');
    this.timeout(60_000);
    const onOneCore = ['--cpu-list', /^Cpus_allowed_list:\s*(\d+)/m.exec(readFileSync('/proc/self/status', 'utf8'))[1]];
    const after = (work) => {
      const args = [...onOneCore, 'node', '--import', `data:text/javascript,${work}`, 'faulty.mjs', 'none'];
      return inspect({ transport: 'stdio', command: 'taskset', args });
    };
    const spin = [...onOneCore, 'timeout', '50', 'sh', '-c', 'while :; do :; done'];
    const others = Array.from({ length: 9 }, () => execa('taskset', spin, { detached: true, reject: false }));
    try {
      const [working, sleeping] = await Promise.all([
        after('while (process.cpuUsage().user < 400000);'),
        after('await new Promise((wake) => setTimeout(wake, 4000));'),
      ]);
      expect([working.startMs > 3000, sleeping.startMs > 3000]).to.eql([false, true]);
    } finally {
      for (const other of others) other.kill();
      await Promise.all(others);
    }
  });

  it("says what is the server's fault", async () => {
    expect(await faulty('crash')).to.include({ ok: false, stderr: 'TypeError: the widget is undefined\n' });
    expect(await inspect({ transport: 'stdio', command: 'no-such-program' })).to.include({ spawnError: 'ENOENT' });
    expect((await faulty('list-loops')).listFault).to.include('never ends');
    expect((await faulty('banner')).junk).to.eql(['Server started!']);
    expect((await faulty('wrong-output')).results[0].fault).to.include('outputSchema');
    const faults = toolFaults((await faulty('bad-tools')).tools);
    expect(faults.map(({ tool }) => tool)).to.eql(['rootless', 'mistyped', 'dangling', 'twin']);
  });
});
