import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { findFramework } from '../../src/agents/registry.ts';
import { pinOf } from '../../src/agents/target.ts';
import { imageTag } from '../../src/sandbox/image-tag.ts';
import { crosslab, errorOf, folder, reportOf, statuses } from '../support/cli.ts';
import { hangingSubject, until } from '../support/hanging.ts';
import { needDocker, skipBecause } from '../support/needs.ts';
import { ownEngine } from '../support/own-engine.ts';

const CLAUDE = ['--framework', 'claude-code'];

describe('faults of Docker in mid-run', function () {
  this.timeout(600_000);
  let engine;
  before(async function () {
    if (process.platform !== 'linux') skipBecause(this, 'these tests read /proc');
    engine = await needDocker(this);
  });

  /** Runs a sound cell and then a hanging one, and does `harm` to the second. */
  async function harmed(harm, env) {
    const subject = hangingSubject();
    const running = reportOf(['run', 'hello-skill', subject.dir, ...CLAUDE, '--sandbox', 'docker', '--jobs', '1'], {
      env,
    });
    const { container } = await until('the hook runs', () => subject.hooks()[0], 500_000);
    await harm(engine.docker.getContainer(container));
    const { report, exitCode } = await running;
    expect([exitCode, statuses(report.cells[0])['skill:hello-skill used']]).to.eql([2, 'pass']);
    await until('the hook is gone', () => subject.hooks().length === 0, 30_000);
    return { ...report, container };
  }

  async function expectRecovery({ docker }, container, env) {
    expect((await reportOf(['run', 'hello-skill', ...CLAUDE, '--sandbox', 'docker'], { env })).exitCode).to.equal(0);
    expect(await docker.listContainers({ all: true, filters: { id: [container] } })).to.eql([]);
  }

  it('a container is killed', async () => {
    const { cells, container } = await harmed((container) => container.kill());
    expect(errorOf(cells[1])).to.match(/was killed/);
    await expectRecovery(engine, container);
  });

  it('a container runs out of memory', async () => {
    const dir = folder({
      '.claude/settings.json': JSON.stringify({
        hooks: {
          SessionStart: [
            { hooks: [{ type: 'command', command: 'cat /dev/zero > /dev/shm/a; cat /dev/zero > /lab/tmp/a' }] },
          ],
        },
      }),
    });
    const { report, exitCode } = await reportOf(['run', dir, ...CLAUDE, '--sandbox', 'docker']);
    expect([exitCode, errorOf(report.cells[0])]).to.satisfy(([code, message]) => code === 2 && /memory/.test(message));
  });

  it('the connection to the engine is lost', async function () {
    if (!engine.host.startsWith('unix://')) skipBecause(this, 'the engine is not on a socket');
    const sockets = [];
    const path = join(folder(), 'engine.sock');
    const relay = createServer({ allowHalfOpen: true }, (near) => {
      const far = connect({ path: engine.host.slice('unix://'.length), allowHalfOpen: true });
      for (const socket of [near, far]) sockets.push(socket.on('error', () => {}));
      near.pipe(far).pipe(near);
    }).listen(path);
    const stop = () => {
      relay.close();
      for (const socket of sockets) socket.destroy();
    };
    const report = await harmed(stop, { DOCKER_HOST: `unix://${path}` });
    expect(errorOf(report.cells[1])).to.match(/engine lost its container/);
    expect(report.problems.join()).to.match(/sweep could not list/);
    await expectRecovery(engine, report.container);
  });

  it('the engine stops', async function () {
    // Not `skipBecause`: only root can start an engine, and a strict run need not be root's.
    if (process.getuid() !== 0) this.skip();
    await crosslab(['setup', ...CLAUDE, '--sandbox', 'docker']);
    const own = ownEngine();
    try {
      const { docker } = await own.start();
      const image = engine.docker.getImage(imageTag(pinOf(await findFramework('claude-code'))));
      await text(await docker.loadImage(await image.get()));
      const { cells, container } = await harmed(() => own.stop(), own.env);
      expect(errorOf(cells[1])).to.match(/The sandbox ended early: .*container/);
      await expectRecovery(await own.start(), container, own.env);
    } finally {
      await own.dispose();
    }
  });
});
