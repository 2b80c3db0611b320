import { lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../util/package.ts';

export type Isolation = 'bubblewrap' | 'unshare' | 'none';

export interface Confinement {
  network: boolean;
  /** Host folders that must stay readable even if they lie under one that is hidden. */
  keep: string[];
  /** Host folders that may be written to. */
  writable?: string[];
}

/** Sends every lookup to the worker, which records and refuses it. */
const RESOLVER = join(packageRoot, 'frameworks/resolv.conf');
const REPLACED = new Set(['dev', 'proc', 'run', 'tmp', 'lab', 'workspace', 'lost+found']);

/** The host's file system read-only, with a private /tmp, /run, /lab and /workspace that live in memory. */
export function bubblewrap({ network, keep, writable = [] }: Confinement): string[] {
  const system = readdirSync('/')
    .filter((name) => !REPLACED.has(name))
    .map((name) => `/${name}`)
    .flatMap((path) =>
      lstatSync(path).isSymbolicLink() ? ['--symlink', readlinkSync(path), path] : ['--ro-bind-try', path, path],
    );
  const resolver = resolverPath();
  return [
    ...['bwrap', '--die-with-parent', '--unshare-user-try', '--unshare-pid', '--unshare-ipc', '--cap-drop', 'ALL'],
    ...(network ? [] : ['--unshare-net', '--cap-add', 'CAP_NET_BIND_SERVICE']),
    ...system,
    ...['--dev', '/dev', '--proc', '/proc', '--dir', '/run', '--dir', '/tmp'],
    ...(resolver ? ['--ro-bind', network ? resolver : RESOLVER, resolver] : []),
    ...keep.filter((path) => REPLACED.has(path.split('/')[1] ?? '')).flatMap((path) => ['--ro-bind', path, path]),
    ...writable.flatMap((path) => ['--bind', path, path]),
    '--',
  ];
}

const UNSHARE_SETUP = `set -e
PATH=$PATH:/usr/sbin:/sbin
if [ -n "$1" ]; then
  ip link set lo up
  mount -t tmpfs tmpfs /run
  mount --bind "$1" /etc/resolv.conf 2>/dev/null || true
fi
if [ -d "$2" ] && [ "$2" != / ]; then
  mount --rbind "$2" "$2"
  mount -o remount,bind,ro "$2"
fi
shift 2
while [ "$1" != -- ]; do
  mount --rbind "$1" "$1"
  mount -o remount,bind,rw "$1"
  shift
done
shift
exec "$@"`;

/** The same namespaces with util-linux alone. Only the real home is made read-only; the `writable` folders stay so. */
export function unshare(network: boolean, home: string, writable: string[]): string[] {
  return [
    ...['unshare', '--user', '--map-root-user', '--pid', '--fork', '--kill-child', '--mount', '--mount-proc'],
    ...(network ? [] : ['--net']),
    ...['sh', '-c', UNSHARE_SETUP, 'crosslab', network ? '' : RESOLVER, home, ...writable, '--'],
  ];
}

/** The strongest isolation that works here, found by trying. */
export async function findIsolation(path: string, home: string, scratch: string): Promise<Isolation> {
  if (process.platform !== 'linux') return 'none';
  const works = async ([file = '', ...args]: string[]) =>
    !(await execa(file, [...args, '/bin/true'], { env: { PATH: path }, extendEnv: false, reject: false })).failed;
  if (await works(bubblewrap({ network: false, keep: [] }))) return 'bubblewrap';
  return (await works(unshare(false, home, [scratch]))) ? 'unshare' : 'none';
}

function resolverPath(): string | undefined {
  try {
    return realpathSync('/etc/resolv.conf');
  } catch {
    return undefined;
  }
}
