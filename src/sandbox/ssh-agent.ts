import { spawn } from 'node:child_process';
import { Agent } from 'node:http';
import { Duplex } from 'node:stream';
import { tail } from '../util/tail.ts';
import type { Settings } from './settings.ts';

/**
 * Reaches an engine as the `docker` command does: through the user's own `ssh`, so that their config, keys and known hosts
 * all count. dockerode's client would read none of those.
 */
export function sshAgent({ hostname, port, username, pathname }: URL, env: Settings['hostEnv']): Agent {
  const socket = pathname.length > 1 ? ['--host', `unix://${pathname}`] : [];
  const args = [
    ...(username ? ['-l', decodeURIComponent(username)] : []),
    ...(port ? ['-p', port] : []),
    ...['-T', '--', hostname.replace(/^\[|\]$/g, ''), 'docker', ...socket, 'system', 'dial-stdio'],
  ];
  const agent = new Agent();
  agent.createConnection = () => {
    const child = spawn('ssh', args, { env, windowsHide: true });
    const stderr = tail(child.stderr, 1000);
    const stream = new Duplex({
      read: () => void child.stdout.resume(),
      write: (chunk, _, done) => void child.stdin.write(chunk, () => done()),
      final: (done) => void child.stdin.end(() => done()),
      destroy(error, done) {
        child.kill();
        done(error);
      },
    });
    child.stdout.on('data', (chunk) => stream.push(chunk) || child.stdout.pause());
    child.stdin.on('error', () => {}); // Its exit tells why.
    child.once('error', (error) => stream.destroy(error));
    child.once('close', (code) =>
      code ? stream.destroy(new Error(`ssh exited with ${code}: ${stderr().trim()}`)) : stream.push(null),
    );
    return Object.assign(stream, { setTimeout: () => stream, setNoDelay: () => stream, setKeepAlive: () => stream });
  };
  return agent;
}
