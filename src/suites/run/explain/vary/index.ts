import { LabError } from '../../../../contract/errors.ts';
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
  // A config may be too broken to be edited.
  const applies = (variation: Variation) => {
    try {
      return varied(tree.files, [variation]).length > 0;
    } catch (error) {
      if (error instanceof LabError) return false;
      throw error;
    }
  };
  return {
    own: own.filter(applies).sort((a, b) => Number(b.keepsMeaning) - Number(a.keepsMeaning)),
    others: varyOthers(suspect).filter(applies),
    around: around.filter(applies),
  };
}
