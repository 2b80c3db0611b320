import { isUtf8 } from 'node:buffer';
import { LabError } from '../../../../contract/errors.ts';
import { bytesOf, type SourceEntry } from '../../../../util/content.ts';
import { type Suspect, type Variation, varied } from '../variation.ts';
import { varyBytes } from './bytes.ts';
import { varyEntry, varyManifests } from './config.ts';
import { varyFrontmatter } from './frontmatter.ts';
import { scriptsIn, varyOutput } from './output.ts';
import { varyOthers, varyOutside } from './surroundings.ts';
import { varyWire } from './wire.ts';

export interface Variations {
  /** Of the part itself. Those that keep its meaning come first. */
  own: Variation[];
  others: Variation[];
  /** Of the plugin's manifests. */
  around: Variation[];
}

/** They are made from the files alone, and know nothing of lint's rules or of any agent's quirks. */
export function variationsOf(suspect: Suspect): Variations {
  const { part, subject, tree, pathOf } = suspect;
  const manifests = subject.manifests.flatMap(({ file }) => (file && file !== part.file ? pathOf(file) : []));
  const own = [
    ...[pathOf(part.file), ...scriptsIn(suspect)].flatMap((file) => [...varyBytes(tree, file)]),
    ...varyOutside(suspect),
    ...varyOutput(suspect),
    ...varyFrontmatter(suspect),
    ...varyEntry(suspect),
    ...varyWire(suspect),
  ];
  const around = [...manifests.flatMap((file) => [...varyBytes(tree, file)]), ...varyManifests(suspect)];
  const usable = (variation: Variation): Variation[] => {
    try {
      const isLossy = varied(tree.files, [variation]).some((after) => losesLetters(tree.get(after.path), after));
      return [isLossy ? { ...variation, keepsMeaning: false } : variation];
    } catch (error) {
      // A config may be too broken to be edited.
      if (error instanceof LabError) return [];
      throw error;
    }
  };
  return {
    own: own.flatMap(usable).sort((a, b) => Number(b.keepsMeaning) - Number(a.keepsMeaning)),
    others: varyOthers(suspect).flatMap(usable),
    around: around.flatMap(usable),
  };
}

/** A file that is not UTF-8 comes back from an edit with U+FFFD in the place of some letters. */
function losesLetters(before: SourceEntry | undefined, after: SourceEntry): boolean {
  if (before?.type !== 'file' || after.type !== 'file' || before.data === after.data) return false;
  return !isUtf8(bytesOf(before.data)) && bytesOf(after.data).includes('\ufffd');
}
