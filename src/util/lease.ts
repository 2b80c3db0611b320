/**
 * A file in a folder that says "this process is using it". It holds until the process ends, however that happens, so that
 * a run which was killed blocks nobody.
 */
import * as fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { digest } from './text.ts';

export const LEASE_PREFIX = '.crosslab-lease-';
const RENEW_MS = 5000;
/** Where a process cannot be looked up, as on another machine, its lease holds this long after the last renewal. */
const FRESH_MS = 30_000;

export interface Lease {
  pid: number;
  /** What in the folder it is for. */
  names: string[];
}

function unlessItFails<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

/** Tells a process from a later one with its id. Undefined if it has ended, or the system has no /proc. */
function startOf(pid: number): string | undefined {
  const fields = unlessItFails(() => fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)?.split(' '));
  return fields?.[0] === 'Z' ? undefined : fields?.[19];
}

/** Ids mean the same only on one machine, and in one container. */
const machine = digest(hostname(), unlessItFails(() => fs.readlinkSync('/proc/self/ns/pid')) ?? '');
const ownName = `${LEASE_PREFIX}${machine}-${process.pid}-${startOf(process.pid) ?? ''}`;
const held = new Set<string>();
let renewal: NodeJS.Timeout | undefined;

/** Taking it again adds `name` to it. */
export function takeLease(dir: string, name = ''): void {
  fs.appendFileSync(join(dir, ownName), name && `${name}\n`);
  held.add(dir);
  if (renewal) return;
  const renew = (each: string) => unlessItFails(() => fs.utimesSync(join(each, ownName), new Date(), new Date()));
  renewal = setInterval(() => held.forEach(renew), RENEW_MS).unref();
  process.on('exit', () => held.forEach(endLease));
}

export function endLease(dir: string): void {
  if (held.delete(dir)) unlessItFails(() => fs.rmSync(join(dir, ownName)));
}

function holds(file: string, [where, pid, start]: string[]): boolean {
  const isFresh = Date.now() - (fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < FRESH_MS;
  if (where !== machine) return isFresh;
  if (start) return startOf(Number(pid)) === start;
  try {
    return process.kill(Number(pid), 0) && isFresh;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM' && isFresh;
  }
}

/** The leases that other processes hold. Those that have run out are removed. */
export function otherLeases(dir: string): Lease[] {
  const files = fs.readdirSync(dir).filter((name) => name.startsWith(LEASE_PREFIX) && name !== ownName);
  return files.flatMap((name) => {
    const [file, holder] = [join(dir, name), name.slice(LEASE_PREFIX.length).split('-')];
    const text = unlessItFails(() => (holds(file, holder) ? fs.readFileSync(file, 'utf8') : void fs.rmSync(file)));
    return text === undefined ? [] : { pid: Number(holder[1]), names: text.split('\n') };
  });
}
