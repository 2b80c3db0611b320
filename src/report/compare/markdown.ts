import type { Comparison } from '../../contract/comparison.ts';
import { listOf } from '../../util/text.ts';
import { literal, SIGNS, table } from '../markdown-pieces.ts';
import {
  alike,
  COMPARISON_TITLE,
  contextOf,
  placesOfChanges,
  sectionsOf,
  sentenceOf,
  transitionOf,
} from './wording.ts';

const ROWS = 20;

/** Blocks, to be joined by empty lines. */
export function comparisonBlocks(comparison: Comparison): string[] {
  const sections = sectionsOf(comparison).flatMap(({ mark, title, changes }) => {
    const rows = alike(changes).map((group) =>
      [listOf(placesOfChanges(group), 3), transitionOf(group[0]), sentenceOf(group[0])].map(literal),
    );
    return [`#### ${SIGNS[mark]} ${title}`, table(['Where', 'Change', 'Detail'], rows, ROWS)];
  });
  const context = contextOf(comparison).map((line) => `- ${literal(line)}`);
  return [`### ${COMPARISON_TITLE}`, context.join('\n'), ...sections];
}
