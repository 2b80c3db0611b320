import { posix } from 'node:path';
import type { SourceEntry } from '../../util/content.ts';
import { listOf } from '../../util/text.ts';
import { LIMITS } from '../read-tree.ts';
import { below, parentOf } from '../tree.ts';
import { Disk, type Size, upwards } from './disk.ts';
import { isEnvFile } from './env-files.ts';
import { Ignored } from './git.ts';

const PLACEHOLDER = /^\.(gitkeep|keep|gitignore)$/;
const IN_MODULES = /(^|\/)node_modules(\/|$)/;
export const OWN_PACKAGE = /(^|\/)node_modules\/(\.bin\/)?crosslab$/;

export const isModules = (path: string): boolean => posix.basename(path) === 'node_modules';

/** Which of a folder's files are read: those that git does not ignore, and the ignored ones that were brought back. */
export class Selection {
  readonly root: string;
  readonly disk: Disk;
  readonly ignored: Ignored;
  readonly #brought = new Set<string>();
  /** The folders above those. */
  readonly #leading = new Set<string>();
  readonly #refused = new Map<string, 'private' | 'large'>();
  readonly #room: Size = { entries: LIMITS.entries, bytes: LIMITS.totalBytes };
  /** Grows whenever the folder has to be read again. */
  revision = 0;

  /** `root` is a real path. `named` is a file that the user asked for, which is read whatever its name. */
  constructor(root: string, named?: string) {
    this.root = root;
    this.disk = new Disk(root);
    this.ignored = new Ignored(root);
    if (named && this.isIgnored(named)) this.#add(named);
  }

  isIgnored(path: string): boolean {
    return path !== '' && this.ignored.topOf(path) !== undefined;
  }

  skips(path: string): boolean {
    if (!this.isIgnored(path) || this.#brought.has(path) || this.#leading.has(path)) return false;
    return this.#staysOut(path) || !this.#isInBrought(path);
  }

  /** Tells it what was read, so that it brings back no more than the limits allow. */
  count(files: SourceEntry[]): void {
    this.#room.entries = LIMITS.entries - files.length;
    this.#room.bytes = files.reduce((left, it) => left - (it.type === 'file' ? it.data.length : 0), LIMITS.totalBytes);
  }

  /** Brings back a file or a folder, less any `node_modules` in it. */
  bring(path: string): void {
    if (IN_MODULES.test(path)) return;
    if (this.isPrivate(path)) this.#refused.set(path, 'private');
    else this.bringAll(this.#isGenerated(path) ? this.#ignoredIn(path) : [path]);
  }

  /** Brings back the ignored folder that holds a script, or the most of it that fits. */
  bringAround(script: string): void {
    if (!this.isIgnored(script) || IN_MODULES.test(script)) return;
    const folders = upwards(parentOf(script)).filter((dir) => this.isIgnored(dir) || this.#isGenerated(dir));
    for (const path of [...folders.reverse(), script]) this.bring(path);
  }

  /** All of these, or none if together they pass the limits. */
  bringAll(paths: string[]): void {
    const wanted = paths.filter((path) => this.isIgnored(path) && !this.#has(path));
    if (wanted.length === 0 || wanted.some((path) => this.#refused.has(path))) return;
    const size = this.disk.sizeOf(wanted, this.#room, (path) => this.#staysOut(path) || this.#brought.has(path));
    for (const path of wanted) size ? this.#add(path) : this.#refused.set(path, 'large');
    this.#room.entries -= size?.entries ?? 0;
    this.#room.bytes -= size?.bytes ?? 0;
  }

  /** What a report says of the folder `dir`. */
  notes(dir = ''): string[] {
    const named = (paths: string[]) =>
      listOf(
        paths.sort().flatMap((path) => {
          if (upwards(dir).includes(path)) return 'this folder';
          return !dir || path.startsWith(`${dir}/`) ? JSON.stringify(posix.relative(`/${dir}`, `/${path}`)) : [];
        }),
      );
    const refused = (why: string) => named([...this.#refused].flatMap(([path, each]) => (each === why ? path : [])));
    const brought = named([...this.#brought].filter((path) => isModules(path) || !this.#isInBrought(path)));
    const [secret, large, { trouble }] = [refused('private'), refused('large'), this.ignored];
    return [
      brought && `Ignored by git, and read all the same: ${brought}. Users who install from git will not have that.`,
      secret && `Left out ${secret}: ignored by git, and private. Give dummy values under \`env\` in crosslab.yaml.`,
      large && `Left out ${large}: ignored by git, and past the limits. \`prepare\` in crosslab.yaml can make it anew.`,
      trouble && `Git could not say which files it ignores, so they were read too (${trouble}).`,
    ].filter((note): note is string => Boolean(note));
  }

  #add(path: string): void {
    this.#brought.add(path);
    for (const dir of upwards(parentOf(path))) this.#leading.add(dir);
    this.revision++;
  }

  #has(path: string): boolean {
    return this.#brought.has(path) || (!isModules(path) && this.#isInBrought(path));
  }

  #isInBrought(path: string): boolean {
    return upwards(parentOf(path)).some((dir) => this.#brought.has(dir));
  }

  /** Even where its folder comes back. */
  #staysOut(path: string): boolean {
    return IN_MODULES.test(parentOf(path)) ? OWN_PACKAGE.test(path) : isModules(path) || this.isPrivate(path);
  }

  /** An ignored file that never comes back. */
  isPrivate(path: string): boolean {
    return (
      this.isIgnored(path) &&
      (isEnvFile(path) || /(^|\/)\.env[^/]*$|\.local(?![a-z])[^/]*$/.test(path)) &&
      !this.disk.isDir(path)
    );
  }

  #ignoredIn(dir: string): string[] {
    const paths = [...this.disk.list(dir).keys()].map((name) => below(dir, name));
    return paths.filter((path) => this.isIgnored(path) && !this.#staysOut(path));
  }

  /** A folder such as `dist/`, of which git keeps only a placeholder. */
  #isGenerated(dir: string): boolean {
    if (!dir || !this.disk.isDir(dir) || this.isIgnored(dir)) return false;
    return [...this.disk.list(dir).keys()].every((name) => PLACEHOLDER.test(name) || this.isIgnored(below(dir, name)));
  }
}
