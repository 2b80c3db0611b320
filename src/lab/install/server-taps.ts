import { posix } from 'node:path';
import type { Server } from '../../capability/subject.ts';
import { isSandboxUrl } from '../../mcp/connect.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { digest, shellQuote } from '../../util/text.ts';
import { eventually } from '../../util/waiting.ts';
import { type ServerTraffic, type TappedStreams, trafficOf } from '../evidence/server-traffic.ts';
import { tapHttp } from './http-tap.ts';

/** For each stream of each start. Past it, a stream still flows but is no longer kept. */
const KEPT_KILOBYTES = 32 * 1024;

/** How long an agent gets to start a server, and then to ask one that has greeted it for its tools. */
const AGENT_MS = 3000;
const START_MS = 30_000;

/** The server replaces the shell, so it is the agent's own child: signals and its exit code pass as they would. */
const tap = (log: string, prelude: string, start: string) => `#!/bin/bash
${prelude}
{ printf '%s\\0' "$PWD" "$@" ''; /usr/bin/env -0; } >${log}/$$.start 2>/dev/null
crosslab_keep() { PATH=/usr/bin:/bin; trap '' XFSZ; ulimit -f ${KEPT_KILOBYTES}; exec tee ${log}/$$.$1 2>/dev/null; }
exec 3<&0
${start} "$@" < <(crosslab_keep in <&3) > >(crosslab_keep out 3<&-) 2> >(crosslab_keep err >&2 3<&-) 3<&-
`;

/** Records what an agent and a server say to each other, so that a result is compared with that very answer. */
export class ServerTaps {
  /** Whether every server is to be tapped. Set it before the install. */
  watching = false;
  /** Variables of the lab's that a server gets whatever the agent passes on. */
  readonly env: Record<string, string> = {};
  readonly #proxied = new Map<Server, TappedStreams[]>();
  readonly #sandbox: Sandbox;
  readonly #logs = new Map<Server, string>();

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Agents differ in how they resolve a path or a variable in `command`, and a tap in its place would hide that. */
  static canStandIn({ command = '', env, path }: Server): boolean {
    return /^[\w.-]+$/.test(command) && env.PATH === undefined && path !== undefined;
  }

  /** The older transport names its own address in its answers, so it is left alone. */
  static canProxy({ transport, url = '' }: Server): boolean {
    return transport === 'http' && isSandboxUrl(url);
  }

  /** Writes a program, on the PATH, that runs its arguments, or `command` with them. Returns its path. */
  async script(server: Server, { command, cwd }: { command?: string; cwd?: string | undefined } = {}): Promise<string> {
    const sandbox = this.#sandbox;
    const name = `crosslab-tap-${digest(server.file, server.name).slice(0, 6)}`;
    const [path, log] = [`${sandbox.paths.lab}/bin/${name}`, `${sandbox.paths.lab}/taps/${name}`];
    this.#logs.set(server, log);
    const exports = Object.entries(this.env).map(([name, value]) => `export ${name}=${shellQuote([value])}`);
    const prelude = [...exports, ...(cwd ? [`cd ${shellQuote([cwd])} || exit`] : [])].join('\n');
    await sandbox.writeTree(log, [{ path: '.', type: 'dir' }]);
    await sandbox.write(path, tap(shellQuote([log]), prelude, `exec ${shellQuote(command ? [command] : [])}`), 0o755);
    return path;
  }

  /** Puts a tap at the path of the subject's own program, which moves aside. So the entry stays as it is. */
  async replaceProgram(server: Server, path: string): Promise<void> {
    const aside = `${posix.dirname(path)}/.crosslab-${posix.basename(path)}`;
    const move = '[ -f "$0" ] && [ -x "$0" ] && [ ! -e "$1" ] && mv "$0" "$1"';
    if ((await this.#sandbox.run({ argv: ['sh', '-c', move, path, aside] })).code !== 0) return;
    await this.#sandbox.run({ argv: ['cp', await this.script(server, { command: aside }), path] });
  }

  /** Returns the address to give the agent in place of an HTTP server's own. */
  proxy(server: Server, url: string): Promise<string> {
    const exchanges: TappedStreams[] = [];
    this.#proxied.set(server, exchanges);
    return tapHttp(this.#sandbox, new URL(url), exchanges);
  }

  has(server: Server): boolean {
    return this.#logs.has(server);
  }

  /** What was said since the last call. Undefined if the server was not started through a tap. */
  async take(server: Server): Promise<ServerTraffic | undefined> {
    const exchanges = this.#proxied.get(server)?.splice(0);
    if (exchanges) return exchanges.length > 0 ? trafficOf(exchanges) : undefined;
    const log = this.#logs.get(server);
    if (!log) return undefined;
    const { starts, files } = await this.#read(log);
    await this.#sandbox.remove(files);
    return starts.size > 0 ? trafficOf([...starts.values()]) : undefined;
  }

  /**
   * A terminal UI takes prompts while its servers start, and the lab types sooner than any user. Call this before the
   * agent starts. What it returns resolves once each server has listed its tools, has ended, or was not started.
   */
  async watchStarts(): Promise<() => Promise<void>> {
    const waits = [...this.#logs.values()].map(async (log) => {
      const earlier = (await this.#read(log)).starts;
      const fresh = async () => [...(await this.#read(log)).starts].filter(([pid]) => !earlier.has(pid));
      const traffic = async () => trafficOf((await fresh()).map(([, streams]) => streams));
      const isAlive = async ([pid]: [number, unknown]) =>
        (await this.#sandbox.run({ argv: ['sh', '-c', `kill -0 ${pid}`] })).code === 0;
      const isGone = async () => !(await Promise.all((await fresh()).map(isAlive))).includes(true);
      return async () => {
        await eventually(AGENT_MS, async () => (await fresh()).length > 0, 100);
        await eventually(START_MS, async () => (await traffic()).greeted || isGone(), 200);
        await eventually(AGENT_MS, async () => (await traffic()).tools.length > 0 || isGone(), 100);
      };
    });
    const all = await Promise.all(waits);
    return async () => void (await Promise.all(all.map((wait) => wait())));
  }

  /** What each process of a server has said so far, by its id. */
  async #read(log: string): Promise<{ starts: Map<number, TappedStreams>; files: string[] }> {
    const entries = await this.#sandbox.readTree(log);
    const texts = new Map(entries.map((entry) => [entry.path, entry.type === 'file' ? entry.data.toString() : '']));
    const pids = [...texts.keys()].flatMap((name) => (name.endsWith('.in') ? Number.parseInt(name, 10) : []));
    const streamsOf = (pid: number): TappedStreams => {
      const [input = '', output = '', stderr = '', start] = ['in', 'out', 'err', 'start'].map(
        (stream) => texts.get(`${pid}.${stream}`) ?? '',
      );
      return { input, output, stderr, start };
    };
    return {
      starts: new Map(pids.sort((a, b) => a - b).map((pid) => [pid, streamsOf(pid)])),
      files: entries.map(({ path }) => `${log}/${path}`),
    };
  }
}
