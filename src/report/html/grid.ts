import type { Cell } from '../../contract/report.ts';
import { type Group, groupBy, unique } from '../../util/lists.ts';
import { duration } from '../../util/text.ts';
import type { Grid, Row, Slot } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { isRemarkable, outcomeOf, rank, tallyText } from '../outcome.ts';
import { showsProof } from '../proof.ts';
import { type Anchors, encodeName, filterable, pips, sign } from './pieces.ts';

/** Above this, columns hold only a sign, under names that are turned on their side. */
const ROOMY_COLUMNS = 9;

const resultsIn = (slots: Row['slots']) => slots.flatMap((slot) => slot?.results ?? []);
const badness = ({ slots }: Row) =>
  Math.min(
    ...slots.map((slot) => rank(slot?.outcome ?? 'skip')),
    ...slots.flatMap((slot) => (slot?.warning ? rank('warn') : [])),
    rank('pass'),
  );

/** Parts by frameworks, worst rows first. */
export function gridTable({ suite, columns, rows }: Grid, anchors: Anchors): Markup {
  const column = (index: number) => markup`data-column="${encodeName(columns[index] ?? null)}"`;
  const heads = columns.map((framework, index) => {
    const cells = resultsIn(rows.map(({ slots }) => slots[index])).map(({ cell }) => cell);
    const versions = unique(cells.flatMap(({ frameworkVersion }) => frameworkVersion ?? [])).join(', ');
    return markup`<th scope="col" ${column(index)}><span>${framework ?? 'Result'}</span><small>${versions}</small></th>`;
  });
  const partRow = ({ part, slots }: Row) =>
    markup`<tr ${filterable(resultsIn(slots))}><th scope="row">${part}</th>${slots.map(
      (slot, index) => markup`<td ${column(index)}>${slot && slotLink(slot, anchors, columns.length === 1)}</td>`,
    )}</tr>\n`;

  const subjectRows = (group: Group<Row>) => {
    const cells = columns.map((_, index) =>
      unique(resultsIn(group.map(({ slots }) => slots[index])).map(({ cell }) => cell)),
    );
    const measure = (name: string, textOf: (cell: Cell) => string | undefined) => {
      const texts = cells.map(([cell, ...others]) => (cell && others.length === 0 ? textOf(cell) : undefined));
      const row = texts.map((text, index) => markup`<td ${column(index)}>${text}</td>`);
      return texts.some(Boolean) && markup`<tr class="measure"><th scope="row">${name}</th>${row}</tr>`;
    };
    return markup`<tbody><tr class="subject"><th scope="rowgroup" colspan="${columns.length + 1}">${group[0].subject}</th></tr>
${group.map(partRow)}${[
  measure('Characters added to the prompt', ({ promptChars }) => promptChars?.toLocaleString('en')),
  measure('Time', ({ agentMs, durationMs }) => (agentMs > 0 ? duration(durationMs) : undefined)),
]}</tbody>`;
  };
  const sorted = rows.toSorted((a, b) => badness(a) - badness(b));
  const density = columns.length > ROOMY_COLUMNS ? 'dense' : 'roomy';
  return markup`<div class="card scroll"><table class="${density}" aria-label="${suite}: parts by frameworks">
<thead><tr><th scope="col">Part</th>${heads}</tr></thead>
${groupBy(sorted, ({ subject }) => subject).map(subjectRows)}</table></div>`;
}

function slotLink({ outcome, label, warning, results }: Slot, anchors: Anchors, alone: boolean): Markup {
  const checks = results.map(({ check }) => check);
  const deciding = results.find(({ check }) => outcomeOf(check) === outcome) ?? results[0];
  const counts = tallyText(checks);
  const warned = warning && markup` <span class="warn warning">! ${warning}</span>`;
  const remark =
    (isRemarkable(outcome) || showsProof(deciding.cell)) && markup`<span class="label">${label}${warned}</span>`;
  const face = markup`<span>${remark}${pips(checks)}</span>${alone && markup`<small>${counts}</small>`}`;
  return markup`<a class="slot ${outcome}" href="#${anchors.part(deciding)}" title="${counts}">${sign(outcome)}${face}</a>`;
}
