import * as fs from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, dirname, join, posix, sep } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { decode } from '../../util/text.ts';
import type { Entry } from '../../worker/protocol.ts';
import type { Word } from './plugin.ts';

const BYTE_LIMIT = 2 ** 30;
const ENTRY_LIMIT = 200_000;
const BATCH_BYTES = 16 * 2 ** 20;
const LEFT_OUT = new Set(['.git', 'crosslab-report']);
const SCRIPT_NAME = /\.([cm]?[jt]s|py|rb|sh)$/i;

/**
 * Makes the files of a command line reachable in the sandbox, and returns the command as it must be run there.
 * A local sandbox runs what it can see in place. The rest is copied.
 */
export async function carry(sandbox: Sandbox, words: Word[]): Promise<string[]> {
  const inside = (path: string) => {
    const plain = path.replace(/^(\w):/, '/$1').replaceAll(sep, '/');
    // Whatever is copied from /tmp finds a private /tmp, so absolute paths in a wrapper script still hold.
    return plain.startsWith('/tmp/') ? plain : `${sandbox.paths.lab}/host${plain}`;
  };
  const argv: string[] = [];
  for (const word of words) {
    if (typeof word === 'string') argv.push(word);
    else if (await isVisible(sandbox, word.file)) argv.push(word.file);
    else {
      await copy(sandbox, belongings(word.file), inside);
      argv.push(inside(word.file));
    }
  }
  return argv;
}

async function isVisible(sandbox: Sandbox, file: string): Promise<boolean> {
  return sandbox.info.kind === 'local' && (await sandbox.run({ argv: ['test', '-e', file] })).code !== 1;
}

async function copy(sandbox: Sandbox, paths: Map<string, fs.Stats>, inside: (path: string) => string): Promise<void> {
  let batch: Entry[] = [];
  let bytes = 0;
  for (const [source, info] of paths) {
    const path = inside(source);
    if (info.isDirectory()) batch.push({ path, type: 'dir' });
    else if (info.isFile()) batch.push({ path, type: 'file', mode: info.mode | 0o600, data: fs.readFileSync(source) });
    else {
      const real = fs.existsSync(source) ? fs.realpathSync(source) : '';
      const target = paths.has(real) ? posix.relative(posix.dirname(path), inside(real)) : fs.readlinkSync(source);
      batch.push({ path, type: 'link', target: target || '.' });
    }
    bytes += info.size;
    if (bytes < BATCH_BYTES) continue;
    await sandbox.writeTree('/', batch);
    [batch, bytes] = [[], 0];
  }
  await sandbox.writeTree('/', batch);
}

/** What a program needs beside it. A binary goes alone; a script takes its package and that package's dependencies. */
export function belongings(file: string): Map<string, fs.Stats> {
  const found = new Map<string, fs.Stats>();
  const packages: string[] = [];
  let bytes = 0;
  const add = (path: string): void => {
    const info = found.has(path) ? undefined : fs.lstatSync(path, { throwIfNoEntry: false });
    if (!info || !(info.isFile() || info.isDirectory() || info.isSymbolicLink())) return;
    found.set(path, info);
    bytes += info.size;
    if (bytes > BYTE_LIMIT || found.size > ENTRY_LIMIT) throw tooLarge(file);
    if (info.isDirectory()) {
      for (const name of fs.readdirSync(path)) if (!LEFT_OUT.has(name)) add(join(path, name));
    } else if (info.isSymbolicLink() && path.split(sep).includes('node_modules') && fs.existsSync(path)) {
      add(fs.realpathSync(path));
    } else if (basename(path) === 'package.json') packages.push(path);
  };

  add(file);
  if (!isScript(file)) return found;
  const folders = ancestors(file).filter((dir) => ![homedir(), tmpdir(), '/tmp', dirname(dir)].includes(dir));
  const root = folders.find((dir) => fs.existsSync(join(dir, 'package.json')));
  const own = dirname(file);
  add(root ?? (folders.includes(own) ? own : join(own, 'node_modules')));
  for (const manifest of packages) dependencies(manifest).forEach(add);
  return found;
}

/** Where Node finds each package that a package.json depends on, be it hoisted or linked. */
function dependencies(manifest: string): string[] {
  let declared: object;
  try {
    const json = JSON.parse(decode(fs.readFileSync(manifest)));
    declared = { ...json.dependencies, ...json.optionalDependencies, ...json.peerDependencies };
  } catch {
    return []; // Packages ship broken manifests among their own test data.
  }
  const stores = ancestors(manifest).map((dir) => join(dir, 'node_modules'));
  return Object.keys(declared).flatMap((name) => stores.map((store) => join(store, name)).find(fs.existsSync) ?? []);
}

function ancestors(path: string): string[] {
  const parent = dirname(path);
  return parent === path ? [] : [parent, ...ancestors(parent)];
}

function isScript(file: string): boolean {
  if (SCRIPT_NAME.test(file)) return true;
  const start = Buffer.alloc(2);
  const descriptor = fs.openSync(file, 'r');
  fs.readSync(descriptor, start);
  fs.closeSync(descriptor);
  return start.toString() === '#!';
}

function tooLarge(file: string): LabError {
  return new LabError(
    `${file}: its folder holds more than 1 GB or ${ENTRY_LIMIT.toLocaleString('en')} files, too much to copy.`,
    'Move the plugin to a folder of its own, or use --sandbox local with a plugin outside /tmp.',
  );
}
