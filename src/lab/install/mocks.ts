/** Programs under `start` that are no MCP server: mocks that run beside one. */
import { describeExit } from '../../rpc/client.ts';
import type { Command, Sandbox } from '../../sandbox/sandbox.ts';
import { tail } from '../../util/tail.ts';
import { eventually } from '../../util/waiting.ts';

const START_MS = 20_000;
/** Where the system does not tell which ports are open, a mock gets this long. */
const BLIND_MS = 1000;
const LISTENING = '0A';

export interface Mock {
  name: string;
  ports: number[];
  /** Undefined where connections cannot be seen. */
  used: boolean | undefined;
  /** Why it is not running, as a sentence. */
  problem?: string | undefined;
  stderr(): string;
}

/** Linux's table of sockets. One that was closed stays in it for a minute. Undefined if it is not the sandbox's own. */
async function socketsOf(sandbox: Sandbox): Promise<{ ports: number[]; listens: boolean }[] | undefined> {
  if (!sandbox.hasOwnNetwork) return undefined;
  const { stdout } = await sandbox.run({ argv: ['cat', '/proc/net/tcp', '/proc/net/tcp6'] });
  const rows = [...stdout.matchAll(/^ *\d+: \w+:(\w+) \w+:(\w+) (\w+)/gm)];
  return rows.map(([, own = '', other = '', state]) => ({
    ports: [own, other].map((hex) => Number.parseInt(hex, 16)),
    listens: state === LISTENING,
  }));
}

export class Mocks {
  readonly all: Mock[] = [];
  readonly #sandbox: Sandbox;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Waits until it has opened a port. It ends with the sandbox. */
  async start(name: string, command: Command): Promise<void> {
    const open = async () =>
      (await socketsOf(this.#sandbox))?.flatMap(({ ports, listens }) => (listens ? ports.slice(0, 1) : []));
    const before = await open();
    const child = await this.#sandbox.spawn(command);
    child.stdout.resume();
    const mock: Mock = { name, ports: [], used: before && false, stderr: tail(child.stderr, 4000) };
    this.all.push(mock);
    child.exited.then(
      // One that ends well may have left a process behind that serves.
      (exit) => Object.assign(mock, exit.code !== 0 && { problem: `It ${describeExit(exit)}.` }),
      () => {}, // The sandbox is gone.
    );
    await eventually(
      before ? START_MS : BLIND_MS,
      async () => {
        mock.ports = (await open())?.filter((port) => !before?.includes(port)) ?? [];
        return mock.problem ?? mock.ports.length > 0;
      },
      50,
    );
  }

  /** Notes which of them something has connected to. Call it soon after that may have happened. */
  async look(): Promise<void> {
    const unused = this.all.filter(({ used }) => used === false);
    const sockets = unused.length > 0 ? await socketsOf(this.#sandbox) : [];
    for (const mock of unused)
      mock.used = sockets?.some(({ ports, listens }) => !listens && ports.some((port) => mock.ports.includes(port)));
  }
}
