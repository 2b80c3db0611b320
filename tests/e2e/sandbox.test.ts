import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { execa } from 'execa';
import { dockerBackend } from '../../src/sandbox/docker.ts';
import { connectEngine } from '../../src/sandbox/engine.ts';
import { unshare } from '../../src/sandbox/isolation.ts';
import { kubernetesBackend } from '../../src/sandbox/kubernetes/backend.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { startHttpServer } from '../../src/sandbox/start-http.ts';
import { folder } from '../support/cli.ts';
import { needCluster, needRegistry } from '../support/cluster.ts';
import { needDocker, settings, skipBecause } from '../support/needs.ts';
import { listen } from '../support/upstream.ts';

const withSecret = { ...settings, hostEnv: { ...settings.hostEnv, USER_SECRET: 'hunter2' } };
const isolated = (isolation) => async (context) => {
  const backend = await localBackend(withSecret, isolation);
  const sandbox = await backend.open().catch((error) => skipBecause(context, `no ${isolation}: ${error.message}`));
  await sandbox.dispose();
  return backend;
};
const backends = {
  docker: async (context) => dockerBackend(withSecret, await needDocker(context)),
  // It has no base image, so it can only pull.
  async podman(context) {
    const host = process.env.CROSSLAB_TEST_PODMAN ?? skipBecause(context, 'CROSSLAB_TEST_PODMAN is not set.');
    const { CROSSLAB_REGISTRY: registry } = await needRegistry(context);
    const own = { ...withSecret, registry, hostEnv: { ...withSecret.hostEnv, DOCKER_HOST: host } };
    return dockerBackend(own, await connectEngine(own));
  },
  async kubernetes(context) {
    const { env, remove } = await needCluster(context);
    const { KUBECONFIG } = process.env;
    process.env.KUBECONFIG = env.KUBECONFIG;
    const hostEnv = { ...withSecret.hostEnv, ...env };
    const backend = await kubernetesBackend({ ...withSecret, registry: env.CROSSLAB_REGISTRY, hostEnv }).finally(() =>
      Object.assign(process.env, { KUBECONFIG }),
    );
    return { ...backend, close: () => backend.close().finally(remove) };
  },
  bubblewrap: isolated('bubblewrap'),
  unshare: isolated('unshare'),
  'no isolation': () => localBackend(withSecret, 'none'),
};

for (const [name, make] of Object.entries(backends)) {
  describe(`the sandbox contract: ${name}`, () => {
    let backend;
    let sandbox;
    const node = (script) => sandbox.run({ argv: ['node', '-e', script] });

    before(async function () {
      this.timeout(600_000);
      backend = await make(this);
      await backend.prepare(undefined, () => {});
      sandbox = await backend.open();
    });
    after(async () => {
      await sandbox?.dispose();
      expect((await backend?.close()) ?? []).to.eql([]);
    });

    it('carries files, modes and links both ways, byte for byte', async () => {
      const entries = [
        { path: 'a b', type: 'dir' },
        { path: 'a b/run', type: 'file', mode: 0o755, data: randomBytes(3_000_000) },
        { path: 'link', type: 'link', target: 'a b/run' },
      ];
      const dir = `${sandbox.paths.home}/tree`;
      await sandbox.writeTree(dir, entries);
      const [folder, file, link] = await sandbox.readTree(dir);
      expect([folder, file.mode, link]).to.eql([entries[0], 0o755, entries[2]]);
      expect(file.data.equals(entries[1].data)).to.equal(true);
      await sandbox.remove([`${dir}/a b/run`], dir);
      expect((await sandbox.snapshot(dir)).map(({ path }) => path)).to.eql(['link']);
      expect(await sandbox.read(`${dir}/link`)).to.equal(undefined);
    });

    it('runs a process with its input, output and exit code', async () => {
      const result = await sandbox.run({ argv: ['sh', '-c', 'cat; pwd >&2; exit 3'], input: 'é😀'.repeat(300_000) });
      expect(result).to.include({ code: 3, stdout: 'é😀'.repeat(300_000), stderr: `${sandbox.paths.project}\n` });
      expect(await sandbox.run({ argv: ['no-such-program'] })).to.include({ spawnError: 'ENOENT' });
    });

    it('takes the keys that detach from a container for data', async () => {
      const child = await sandbox.spawn({ argv: ['cat'] });
      child.stderr.resume();
      // Podman looks at the last byte of what it has read.
      for (const key of ['\x10', '\x11', '!']) {
        child.stdin.write(key);
        await delay(100);
      }
      child.stdin.end();
      expect(await text(child.stdout)).to.equal('\x10\x11!');
    });

    it("has a project that git takes for its user's own", async () => {
      expect(await sandbox.run({ argv: ['sh', '-c', 'git init -q && git status --short'] })).to.include({ code: 0 });
    });

    it('builds the environment from nothing', async () => {
      const env = JSON.parse((await node('console.log(JSON.stringify(process.env))')).stdout);
      expect(env).to.include({ HOME: sandbox.paths.home }).and.not.have.any.keys('USER_SECRET', 'DOCKER_HOST');
    });

    it('tunnels connections in both directions', async () => {
      const server = createServer(async (request, response) => response.end(`got ${await text(request)}`));
      const port = await sandbox.listen((socket) => server.emit('connection', socket));
      const script = `fetch('http://127.0.0.1:${port}', {method:'POST', body:'x'}).then(r => r.text()).then(console.log)`;
      expect((await node(script)).stdout).to.equal('got x\n');
      const socket = await sandbox.connect(port);
      socket.write('POST / HTTP/1.0\r\nContent-Length: 1\r\n\r\ny');
      expect(await text(socket)).to.match(/got y$/);
    });

    it('finds and kills what a process left behind', async () => {
      const child = await sandbox.spawn({ argv: ['sh', '-c', 'sleep 300 & exit 0'] });
      await child.exited;
      expect(await child.survivors()).to.have.length(1);
      await child.kill();
      while ((await child.survivors()).length > 0) await delay(20);
    });

    it('rejects with the reason when its signal fires', async () => {
      const controller = new AbortController();
      const other = await backend.open({ signal: controller.signal });
      const running = other.run({ argv: ['sleep', '300'] }).catch((error) => error.message);
      controller.abort(new Error('stop'));
      expect(await running).to.equal('stop');
      await other.dispose();
      if (other.paths.home !== '/lab/home') expect(existsSync(other.paths.home)).to.equal(false);
    });

    if (name === 'no isolation') {
      it('says that the network is open, and refuses what comes by proxy', async () => {
        expect(sandbox.info.networkBlocked).to.equal(false);
        const socket = await sandbox.connect(Number(new URL(sandbox.env.HTTPS_PROXY).port));
        socket.write('CONNECT api.crosslab.test:443 HTTP/1.1\r\n\r\n');
        expect(await text(socket)).to.match(/^HTTP\/1.1 403/);
        expect(await sandbox.takeHosts()).to.eql(['api.crosslab.test']);
      });

      it('gives each sandbox its own server, where they share a port', async () => {
        const { url, close } = await listen(createServer());
        close();
        const { port } = new URL(url);
        const answerIn = async (word) => {
          await using own = await backend.open();
          const argv = ['node', '-e', `http.createServer((_, r) => r.end('${word}')).listen(${port})`];
          await startHttpServer(own, { argv }, new URL(url), 10_000);
          return (await own.run({ argv: ['node', '-e', `fetch('${url}').then(r => r.text()).then(console.log)`] }))
            .stdout;
        };
        expect(await Promise.all(['a', 'b', 'c'].map(answerIn))).to.eql(['a\n', 'b\n', 'c\n']);
      });
      return;
    }

    it('has loopback alone, and records the names that are looked up', async () => {
      expect(sandbox.info.networkBlocked).to.equal(true);
      // A pod has an interface, and a policy drops what goes through it.
      if (name !== 'kubernetes')
        expect((await node('console.log(Object.keys(os.networkInterfaces()).join())')).stdout).to.equal('lo\n');
      await node("dns.lookup('api.crosslab.test', () => {})");
      expect(await sandbox.takeHosts()).to.eql(['api.crosslab.test']);
    });

    it('cannot write to the real home', async () => {
      expect((await sandbox.run({ argv: ['test', '-w', homedir()] })).code).to.equal(1);
    });

    if (name === 'kubernetes') {
      it('holds no token', async () => {
        expect(await sandbox.snapshot('/var/run/secrets')).to.eql([]);
      });
    }

    if (name !== 'unshare') return;
    it('starts when something is mounted below a folder that stays writable', async () => {
      const scratch = folder({ 'mounted/file': '' });
      const withMount = ['-Urm', 'sh', '-c', 'mount -t tmpfs tmpfs mounted && exec "$@"', 'sh'];
      const inside = [...unshare(false, homedir(), [scratch]), 'test', '-w', scratch];
      const { exitCode, stderr } = await execa('unshare', [...withMount, ...inside], { cwd: scratch, reject: false });
      expect(exitCode, stderr).to.equal(0);
    });
  });
}
