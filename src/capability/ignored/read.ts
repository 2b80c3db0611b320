/** Reads a folder as git has it, with the ignored files that its subjects rely on. */
import { LabError } from '../../contract/errors.ts';
import { pathWithin } from '../../util/paths.ts';
import { isNeeded } from '../dependencies.ts';
import { readTree, type Snapshot } from '../read-tree.ts';
import type { Subject } from '../subject.ts';
import { below, Tree } from '../tree.ts';
import { Follower } from './follower.ts';
import { bringModules } from './modules.ts';
import { bringUsualPlaces, filesOfParts, followParts, followTests, type Needing } from './needs.ts';
import { isModules, OWN_PACKAGE, Selection } from './selection.ts';

type Found = Needing & Pick<Subject, 'root' | 'notes' | 'untested'>;

interface Reading {
  whole: Found;
  subjects: Found[];
}

export interface Source {
  /** A real path. */
  root: string;
  /** Names the root in errors. */
  label: string;
  /** The file in it that the user named. */
  file?: string | undefined;
  /** The author's own tests are to run on it. */
  forTests?: boolean | undefined;
}

const isEmpty = ({ subjects }: Reading) =>
  subjects.every(({ parts, untested }) => parts.length + untested.length === 0);

/** `interpret` finds the subjects in what was read. Each may name more files, so it is called until none does. */
export function readFolder<Result extends Reading>(source: Source, interpret: (snapshot: Snapshot) => Result): Result {
  const reader = new Reader(source, interpret);
  const first = orRefusal(() => reader.settled());
  const isFound = !(first instanceof LabError) && !isEmpty(first);
  if (isFound || reader.selection.ignored.entries.size === 0) {
    if (first instanceof LabError) throw first;
    return reader.finished(first);
  }
  const search = new Reader(source, interpret);
  const all = search.withAllThatFits();
  // A folder with no parts is only copied for its tests, and nothing tells what they use of it.
  if (isEmpty(all) && source.forTests) return search.finished(all);
  for (const subject of all.subjects) {
    const dir = reader.dirOf(subject);
    for (const path of [dir, ...filesOfParts(subject).map((file) => below(dir, file))]) reader.selection.bring(path);
  }
  return reader.finished(reader.settled());
}

/** `--plugin` is refused where no plugins are found. */
function orRefusal<Result>(read: () => Result): Result | LabError {
  try {
    return read();
  } catch (error) {
    if (error instanceof LabError) return error;
    throw error;
  }
}

class Reader<Result extends Reading> {
  readonly selection: Selection;
  readonly #follower: Follower;
  readonly #source: Source;
  readonly #interpret: (snapshot: Snapshot) => Result;
  /** The `node_modules` that the last reading passed over. */
  #modules: string[] = [];

  constructor(source: Source, interpret: (snapshot: Snapshot) => Result) {
    this.selection = new Selection(source.root, source.file);
    this.#follower = new Follower(this.selection);
    this.#source = source;
    this.#interpret = interpret;
  }

  dirOf({ root }: Found): string {
    return below(pathWithin(this.#source.root, root) ?? '');
  }

  /** Without any `node_modules`. */
  settled(): Result {
    const [selection, follower] = [this.selection, this.#follower];
    for (;;) {
      const { revision } = selection;
      const snapshot = this.#read();
      if (selection.ignored.entries.size === 0) return this.#interpret(snapshot);
      bringUsualPlaces(selection, follower, '');
      for (const link of snapshot.leftOut.keys()) selection.bring(selection.disk.target(link) ?? '');
      if (this.#source.forTests) followTests(follower, snapshot.files);
      if (selection.revision > revision) continue;
      const reading = this.#interpret(snapshot);
      for (const subject of reading.subjects) {
        bringUsualPlaces(selection, follower, this.dirOf(subject));
        followParts(selection, follower, subject, this.dirOf(subject));
      }
      if (selection.revision === revision) return reading;
    }
  }

  withAllThatFits(): Result {
    this.#read();
    for (const path of this.selection.ignored.entries) this.selection.bring(path);
    return this.settled();
  }

  /** With the `node_modules` that its parts need, and with the notes. */
  finished(bare: Result): Result {
    const { selection } = this;
    const { revision } = selection;
    const [tree, parts] = [new Tree(bare.whole.files), bare.subjects.flatMap((subject) => subject.parts)];
    // A release gets dependencies of its own.
    const others = parts.filter((part) => part.kind !== 'server' || !part.release);
    const isReleased = others.length === 0 && parts.length > 0;
    const needed = isReleased ? [] : this.#modules.filter((each) => isNeeded(each, tree, others));
    if (parts.length === 0 && this.#source.forTests) selection.bringAll(needed);
    if (!isReleased) bringModules(selection, this.#follower);
    const isRead = (each: string) => (selection.isIgnored(each) ? !selection.skips(each) : needed.includes(each));
    const unread = new Set(this.#modules.filter((each) => !isRead(each)));
    const isSame = unread.size === this.#modules.length && selection.revision === revision;
    const reading = isSame ? bare : this.#interpret(this.#read((path) => unread.has(path) || OWN_PACKAGE.test(path)));
    for (const each of [reading.whole, ...reading.subjects]) each.notes.push(...selection.notes(this.dirOf(each)));
    return reading;
  }

  #read(skips = (path: string) => isModules(path) && this.#modules.push(path) > 0): Snapshot {
    this.#modules = [];
    const snapshot = readTree(
      this.#source.root,
      this.#source.label,
      (path) => skips(path) || this.selection.skips(path),
    );
    this.selection.count(snapshot.files);
    return snapshot;
  }
}
