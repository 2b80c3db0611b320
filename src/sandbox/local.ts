import { existsSync, realpathSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { type Backend, type OpenOptions, TRUST_VARIABLES, workerSource } from './backend.ts';
import { cachedDir } from './cache.ts';
import { digestOfPrograms } from './host-programs.ts';
import { bubblewrap, findIsolation, type Isolation, unshare } from './isolation.ts';
import { type AgentPin, installPin } from './pin.ts';
import { processPipe, temporaryRoot, WORKER_COMMAND } from './process-pipe.ts';
import { refuseByProxy } from './refusing-proxy.ts';
import { Sandbox } from './sandbox.ts';
import { fetchEnv, type Settings } from './settings.ts';

/** Runtimes that subjects name. The sandbox gets the ones on the user's PATH, and not that PATH itself. */
const RUNTIMES = ['npm', 'npx', 'uv', 'uvx', 'bun', 'bunx', 'deno', 'go'];

const DESCRIPTIONS: Record<Isolation, string> = {
  bubblewrap: 'local (bubblewrap), network blocked',
  unshare: 'local (unshare), network blocked',
  none: 'local, network NOT blocked: only proxy variables hold it back',
};

/** Without `wanted`, takes the strongest isolation that works here. */
export async function localBackend(settings: Settings, wanted?: Isolation): Promise<Backend> {
  const hostPath = settings.hostEnv.PATH ?? '';
  const isolation = wanted ?? (await findIsolation(hostPath, homedir(), tmpdir()));
  const agentDir = (pin: AgentPin) =>
    pin.isTemporary
      ? join(pin.dir, 'agent')
      : join(
          settings.cacheDir,
          'agents',
          `${pin.id}-${pin.version}-${process.platform}-${process.arch}-${pin.content}`,
        );
  // A compile cache serves one version of Node.
  const warmDir = (pin: AgentPin) => `${agentDir(pin)}-warm-${process.version}`;

  const programs = new Map([['node', process.execPath]]);
  for (const name of RUNTIMES) {
    const found = [dirname(process.execPath), ...hostPath.split(delimiter)]
      .map((dir) => join(dir, name))
      .find(existsSync);
    if (found) programs.set(name, realpathSync(found));
  }

  let system: string | undefined;

  /** With `warming`, that folder stands in for the agent's warm one, and is writable. */
  async function open(options: OpenOptions, warming?: string): Promise<Sandbox> {
    const { agent, network = false, hostPaths = [], spaces, signal } = options;
    const dir = agent && realpathSync(agentDir(agent));
    const warm = warming ?? (agent && existsSync(warmDir(agent)) ? realpathSync(warmDir(agent)) : undefined);
    const writable = warming ? [warming] : [];
    const root = isolation === 'bubblewrap' ? '' : await temporaryRoot();
    const nodePrefix = dirname(dirname(process.execPath));
    const keep = [dir, warm, nodePrefix.split('/').length > 2 ? nodePrefix : process.execPath].filter(
      (path) => path !== undefined,
    );
    const argv = {
      bubblewrap: () => [
        ...bubblewrap({ network, keep: [...keep, ...hostPaths], writable }),
        process.execPath,
        '-e',
        workerSource(),
      ],
      unshare: () => [...unshare(network, homedir(), [dirname(root), ...writable]), ...WORKER_COMMAND],
      none: () => WORKER_COMMAND,
    }[isolation]();
    const networkBlocked = isolation !== 'none' && !network;
    const trust = TRUST_VARIABLES.flatMap((name) => (settings.hostEnv[name] ? [[name, settings.hostEnv[name]]] : []));
    const sandbox = await Sandbox.start({
      pipe: processPipe(argv, { PATH: hostPath, ...(networkBlocked && { CROSSLAB_REFUSE_LOOKUPS: '1' }) }),
      info: { kind: 'local', networkBlocked },
      root,
      spaces,
      ownsRoot: root !== '',
      agentDir: dir,
      warmDir: warm,
      env: network ? { ...fetchEnv(settings), ...Object.fromEntries(trust) } : {},
      signal,
    });
    if (process.platform !== 'win32') {
      const links = [...programs].map(([path, target]) => ({ type: 'link' as const, path, target }));
      await sandbox.writeTree(`${sandbox.paths.lab}/bin`, links);
    }
    if (isolation === 'none' && !network) await refuseByProxy(sandbox);
    return sandbox;
  }

  return {
    kind: 'local',
    settings,
    description: DESCRIPTIONS[isolation],
    isPrepared: async (pin) => existsSync(agentDir(pin)),
    close: async () => [],

    async systemOf() {
      system ??= `${isolation} ${process.getuid?.()} ${digestOfPrograms([...programs.values()])}`;
      return system;
    },

    async refuses({ id, node }) {
      if (settings.platform === 'win32')
        return new LabError(
          `On Windows, ${id} cannot run in the local sandbox.`,
          'Agents need Docker, with Linux containers, or crosslab run inside WSL.',
        );
      if (!node || (await import('semver')).default.satisfies(process.version, node)) return undefined;
      return new LabError(
        `${id} needs Node ${node}, and the local sandbox has this machine's ${process.version}.`,
        'Use --sandbox docker, whose images have Node 24, or run crosslab on a newer Node.',
      );
    },

    async prepare(pin, progress, signal) {
      if (!pin) return;
      await cachedDir(agentDir(pin), signal, (draft) => {
        progress(pin.disk ? `Copying ${pin.package}` : `Installing ${pin.package}@${pin.version}`);
        return installPin(pin, draft, settings, signal);
      });
    },

    open: (options = {}) => open(options),

    warm: (agent, signal, work) =>
      cachedDir(warmDir(agent), signal, async (draft) => {
        const sandbox = await open({ agent, signal }, realpathSync(draft));
        await work(sandbox).finally(() => sandbox.dispose());
      }),
  };
}
