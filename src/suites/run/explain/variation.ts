/** One small change to a copy of the subject. If the failure goes with it, what it changed is the cause. */
import { posix } from 'node:path';
import type { Part, Subject } from '../../../capability/subject.ts';
import type { Tree } from '../../../capability/tree.ts';
import type { Check } from '../../../contract/report.ts';
import { formatOf, type KeyPath, setValue } from '../../../install/edit.ts';
import { bytesOf, type Content, type SourceEntry } from '../../../util/content.ts';

/** The checkout, by path. */
export type Files = Map<string, SourceEntry>;

export interface Variation {
  /** What is to blame if it helps, as a phrase: "the byte-order mark". */
  cause: string;
  /** What it does, as a phrase: "removing it". */
  change: string;
  /** Where the cause is, in the checkout. */
  file: string;
  line: number;
  /** Whether the subject still means what its author meant. Only such a variation is offered as a patch. */
  keepsMeaning: boolean;
  apply(files: Files): void;
}

/** A part that failed, as far as variations are made from it. */
export interface Suspect {
  part: Part;
  /** What the agent got. */
  subject: Subject;
  check: Check;
  /** The whole checkout. */
  tree: Tree;
  /** A path of that subject, as a path of the checkout. Links are followed. */
  pathOf(file: string): string;
}

export function varied(files: SourceEntry[], variations: Variation[]): SourceEntry[] {
  const copy: Files = new Map(files.map((entry) => [entry.path, entry]));
  for (const variation of variations) variation.apply(copy);
  return [...copy.values()];
}

export function put(files: Files, path: string, data: Content | string, mode?: number): void {
  for (let dir = posix.dirname(path); dir !== '.' && !files.has(dir); dir = posix.dirname(dir))
    files.set(dir, { path: dir, type: 'dir' });
  const old = files.get(path);
  const kept = old?.type === 'file' ? old.mode : undefined;
  files.set(path, {
    path,
    type: 'file',
    mode: mode ?? kept ?? 0o644,
    data: typeof data === 'string' ? Buffer.from(data) : data,
  });
}

export function rewriting(path: string, change: (text: string) => string): Variation['apply'] {
  return (files) => {
    const entry = files.get(path);
    if (entry?.type === 'file') put(files, path, change(bytesOf(entry.data).toString()));
  };
}

/** Sets values in a config file, or with `undefined` deletes them. The rest of its text stays as it is. */
export function setting(path: string, ...values: [KeyPath, unknown][]): Variation['apply'] {
  return rewriting(path, (text) => values.reduce((now, [at, value]) => setValue(now, formatOf(path), at, value), text));
}

/** The first line of a text that holds `wanted`. */
export function lineWith(text: string, wanted: string): number | undefined {
  return text.split('\n').findIndex((line) => line.includes(wanted)) + 1 || undefined;
}
