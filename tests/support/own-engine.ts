import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { connectEngine } from '../../src/sandbox/engine.ts';
import { until } from './hanging.ts';

/** A Docker engine that a test may stop: it has its own socket, data and network namespace, where it finds no docker0 to delete. */
export function ownEngine() {
  const dir = mkdtempSync(join(tmpdir(), 'crosslab-engine-'));
  const env = { DOCKER_HOST: `unix://${dir}/socket` };
  const args = [
    ...['--host', env.DOCKER_HOST, '--data-root', `${dir}/data`, '--exec-root', `${dir}/exec`],
    ...['--pidfile', `${dir}/pid`, '--containerd-namespace', 'crosslab-test'],
    ...['--iptables=false', '--ip-masq=false', '--ip-forward=false', '--bridge=none'],
  ];
  let daemon;
  async function stop(signal = 'SIGTERM') {
    daemon.kill(signal);
    await daemon;
  }
  return {
    env,
    stop,
    start() {
      daemon = execa('unshare', ['--net', 'dockerd', ...args], {
        reject: false,
        stdio: 'ignore',
        forceKillAfterDelay: false,
      });
      return until('the engine answers', () => connectEngine({ hostEnv: env }).catch(() => undefined));
    },
    async dispose() {
      await stop();
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
