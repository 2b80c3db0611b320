import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { dirname, join, normalize, sep } from 'node:path';
import type { Calls, Entry, EntryInfo, Written } from './protocol.ts';

export function readFile(path: string, limit: number): Buffer | undefined {
  const info = fs.existsSync(path) ? fs.statSync(path) : undefined;
  if (!info?.isFile()) return undefined;
  if (info.size > limit) throw new Error(`${path} is larger than ${limit} bytes`);
  return fs.readFileSync(path);
}

export function readPieces({ pieces }: Parameters<Calls['readPieces']>[0]): Buffer {
  const read = ({ path, from, to }: (typeof pieces)[number]) => {
    const [bytes, descriptor] = [Buffer.alloc(to - from), fs.openSync(path, 'r')];
    const count = fs.readSync(descriptor, bytes, 0, bytes.length, from);
    fs.closeSync(descriptor);
    if (count < bytes.length) throw new Error(`${path} changed while it was read`);
    return bytes;
  };
  return Buffer.concat(pieces.map(read));
}

export function writeEntries(dir: string, entries: Written[]): void {
  for (const entry of entries) {
    const path = join(dir, entry.path);
    fs.mkdirSync(entry.type === 'dir' ? path : dirname(path), { recursive: true });
    if (entry.type === 'file' || entry.type === 'copy') {
      const old = fs.statSync(path, { throwIfNoEntry: false })?.mode;
      const isReadOnly = old !== undefined && !(old & 0o200);
      if (isReadOnly) fs.chmodSync(path, old | 0o200);
      if (entry.type === 'copy') fs.copyFileSync(entry.from, path);
      else fs.writeFileSync(path, entry.data, { flag: entry.continues ? 'a' : 'w' });
      const mode = entry.mode ?? (isReadOnly ? old : undefined);
      if (mode !== undefined) fs.chmodSync(path, mode);
    } else if (entry.type === 'link') {
      fs.rmSync(path, { force: true });
      fs.symlinkSync(entry.target, path);
    }
  }
}

/** Removes paths, then the folders below `pruneTo` that this left empty. */
export function removePaths(paths: string[], pruneTo?: string): void {
  for (const path of paths) {
    fs.rmSync(path, { recursive: true, force: true });
    let dir = dirname(normalize(path));
    while (pruneTo && dir.startsWith(normalize(pruneTo) + sep) && fs.existsSync(dir) && !fs.readdirSync(dir).length) {
      fs.rmdirSync(dir);
      dir = dirname(dir);
    }
  }
}

/** Everything below `dir`, sorted, without following links. */
export function* walk(dir: string, below = ''): Generator<EntryInfo> {
  if (!fs.existsSync(join(dir, below))) return;
  for (const name of fs.readdirSync(join(dir, below)).sort()) {
    const path = below ? `${below}/${name}` : name;
    const info = fs.lstatSync(join(dir, path), { throwIfNoEntry: false });
    if (!info) continue;
    const common = { path, mode: info.mode & 0o777, size: info.isFile() ? info.size : 0 };
    if (info.isSymbolicLink()) yield { ...common, type: 'link', target: fs.readlinkSync(join(dir, path)) };
    else yield { ...common, type: info.isDirectory() ? 'dir' : info.isFile() ? 'file' : 'other' };
    if (info.isDirectory()) yield* walk(dir, path);
  }
}

export function snapshot(dir: string): EntryInfo[] {
  const hashOf = (path: string) =>
    createHash('sha256')
      .update(fs.readFileSync(join(dir, path)))
      .digest('hex');
  return [...walk(dir)].map((info) => (info.type === 'file' ? { ...info, hash: hashOf(info.path) } : info));
}

export function readEntries(dir: string, limit: number): Entry[] {
  const listed = [...walk(dir)];
  if (listed.reduce((sum, { size }) => sum + size, 0) > limit) throw new Error(`${dir} holds over ${limit} bytes`);
  return listed.flatMap(({ path, type, mode, target = '' }): Entry[] => {
    if (type === 'file') return [{ path, type, mode, data: fs.readFileSync(join(dir, path)) }];
    if (type === 'link') return [{ path, type, target }];
    return type === 'dir' ? [{ path, type }] : [];
  });
}
