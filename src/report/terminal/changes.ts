import type { Comparison } from '../../contract/comparison.ts';
import { oneLine } from '../../util/printable.ts';
import { clip } from '../../util/text.ts';
import {
  alike,
  COMPARISON_TITLE,
  contextOf,
  placesOfChanges,
  sectionsOf,
  sentenceOf,
  transitionOf,
} from '../compare/wording.ts';
import { capped } from '../findings.ts';
import type { Style } from './style.ts';

const LIMITS = { changes: 30, places: 4, characters: 600 };

/** Sections, each a list of lines. */
export function comparisonSections(comparison: Comparison, style: Style): string[][] {
  const sections = sectionsOf(comparison).map(({ mark, title, changes }) => {
    const entries = alike(changes).map((group) => {
      const [transition, sentence] = [transitionOf(group[0]), oneLine(clip(sentenceOf(group[0]), LIMITS.characters))];
      const places = oneLine(capped(placesOfChanges(group), LIMITS.places, 'place').join('; '));
      return [
        ...style.block(`  ${style.badge(mark)} `, `${places}  ${transition && style.paint(mark, transition)}`),
        ...(sentence ? style.block('    ', sentence) : []),
      ].join('\n');
    });
    return [style.bold(title), ...capped(entries, LIMITS.changes, 'change')];
  });
  const context = contextOf(comparison).flatMap((line) => style.block('  ', oneLine(line)));
  return [[style.bold(COMPARISON_TITLE), ...context], ...sections];
}
