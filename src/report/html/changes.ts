/** What changed since the baseline: a card for each kind, with a line for each part in each cell. */
import type { Change } from '../../contract/comparison.ts';
import type { Report } from '../../contract/report.ts';
import { grouped } from '../../util/text.ts';
import { COMPARISON_TITLE, contextOf, sectionsOf, sentenceOf, transitionOf } from '../compare/wording.ts';
import { resultsOf } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { cellName, isRed } from '../outcome.ts';
import type { Anchors } from './anchors.ts';
import { prose, sign } from './pieces.ts';

/** A longer list of what is not worse starts folded. */
const OPEN_LINES = 8;

export function comparisonSection({ comparison, cells }: Report, anchors: Anchors): Markup | undefined {
  if (!comparison) return undefined;
  const byId = new Map(cells.map((cell) => [cell.id, cell]));
  const results = new Map(resultsOf(cells).map((result) => [`${result.cell.id}\0${result.check.part}`, result]));
  const line = (change: Change) => {
    const [cell, result] = [byId.get(change.cell), results.get(`${change.cell}\0${change.part}`)];
    const target = result ? anchors.part(result) : cell && anchors.cell(cell);
    const where = cellName(change);
    const name = markup`<code>${change.part === 'cell' ? where : change.part}</code>`;
    return markup`<li><span>${target ? markup`<a href="#${target}">${name}</a>` : name}
${change.part !== 'cell' && markup`<small>${where}</small>`}</span><b>${transitionOf(change)}</b><span>${prose(sentenceOf(change))}</span></li>`;
  };
  const cards = sectionsOf(comparison).map(
    ({ mark, title, changes }) =>
      markup`<details class="card changes ${mark}"${(isRed(mark) || changes.length <= OPEN_LINES) && ' open'}>
<summary>${sign(mark)}<b>${title}</b><small>${grouped(changes.length)}</small></summary><ul>${changes.map(line)}</ul></details>\n`,
  );
  const context = contextOf(comparison).map((text) => markup`<p class="note">${text}</p>`);
  return markup`<section id="changes"><h2>${COMPARISON_TITLE}</h2>${context}${cards}</section>`;
}
