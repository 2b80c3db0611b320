import type { Cell } from '../../contract/report.ts';
import { type Group, groupBy, unique } from '../../util/lists.ts';
import { grouped } from '../../util/text.ts';
import { type AgentResult, standingOfCell } from '../agents.ts';
import { type Grid, gapIn, markOf, type Row, type Slot } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { outcomeOf, rank, worst } from '../outcome.ts';
import { isLint, proofsIn, showsProof } from '../proof.ts';
import { explained, STANDINGS, type Standing } from '../standing.ts';
import type { Anchors } from './anchors.ts';
import { badge, findable, ofAgent, sign } from './pieces.ts';

/** Above this, columns hold only a sign, under names that are turned on their side. */
const ROOMY_COLUMNS = { screen: 9, phone: 2 };
/** A longer grid scrolls in a box of its own, so that what broke stays near. */
const UNBOXED_ROWS = 24;

const badness = ({ slots }: Row) =>
  Math.min(
    rank('pass'),
    ...slots.flatMap((slot) => (slot ? [rank(markOf(slot)), rank(slot.warned ? 'warn' : 'pass')] : [])),
  );

export function rowName(part: string): string {
  return part === 'cell' ? 'the test as a whole' : part;
}

/** Parts by frameworks, worst rows first. */
export function gridTable(grid: Grid, agents: AgentResult[], anchors: Anchors): Markup {
  const { suite, columns, rows } = grid;
  const results = columns.map((framework) => agents.find((agent) => agent.framework === framework));
  const attributes = columns.map(
    (framework, index) => markup`${ofAgent(framework)}${results[index]?.noAgentRan && markup` class="no-agent"`}`,
  );
  const heads = columns.map(
    (framework, index) =>
      markup`<th scope="col"${attributes[index]}><div>${framework ?? 'Result'} <small>${results[index]?.version}</small></div></th>`,
  );
  const places = (contents: (Markup | string | false | undefined)[]) =>
    contents.map((content, index) => markup`<td${attributes[index]}>${content}</td>`);
  const partRow = (row: Row) => {
    const { subject, part, slots } = row;
    const gap = gapIn(row);
    return markup`<tr class="row" data-words="${subject} ${part}"><th scope="row">${breakable(rowName(part))}</th>${places(
      slots.map((slot) => (slot ? slotLink(slot, anchors) : gap && badge(gap))),
    )}</tr>\n`;
  };

  const subjectRows = (group: Group<Row>) => {
    const cells = columns.map((_, index) => (showsProof(grid) ? cellIn(group, index) : undefined));
    const costs = cells.map((cell) => cell?.promptChars !== undefined && grouped(cell.promptChars));
    const wholes = cells.map((cell) => (cell ? cellLink(cell, anchors) : showsProof(grid) && badge('none')));
    return markup`<tbody><tr class="subject"><th scope="rowgroup">${group[0].subject}</th>${places(wholes)}</tr>
${group.map(partRow)}${costs.some(Boolean) && markup`<tr class="measure"><th scope="row">Characters added to the prompt</th>${places(costs)}</tr>`}</tbody>`;
  };
  const sorted = rows.toSorted((a, b) => badness(a) - badness(b));
  const density =
    columns.length > ROOMY_COLUMNS.screen ? 'dense' : columns.length > ROOMY_COLUMNS.phone ? 'wide' : 'roomy';
  const groups = groupBy(sorted, ({ subject }) => subject);
  const unit = showsProof(grid) ? 'part' : 'check';
  return markup`<div class="card scroll${rows.length + groups.length > UNBOXED_ROWS && ' long'}"><table class="${density}" data-unit="${unit}" aria-label="${suite}: parts by agents">
<thead><tr><th scope="col">Part</th>${heads}</tr></thead>
${groups.map(subjectRows)}</table></div>`;
}

function breakable(name: string): Markup[] {
  return name.split(/(?<=[:/])/).map((piece, index) => markup`${index > 0 && markup`<wbr>`}${piece}`);
}

function cellIn(rows: Row[], column: number): Cell | undefined {
  const cells = unique(rows.flatMap(({ slots }) => slots[column]?.results[0].cell ?? []));
  return cells.length === 1 ? cells[0] : undefined;
}

function link(id: string, name: string, standing: Standing, attributes?: Markup, more?: Markup | false): Markup {
  const { word, claim } = STANDINGS[standing];
  return markup`<a class="slot" href="#${id}" title="${name}: ${word}. May you say that it works? ${claim}."${attributes}>${badge(standing)}${more}</a>`;
}

function cellLink(cell: Cell, anchors: Anchors): Markup {
  return link(anchors.cell(cell), `${cell.subject} in ${cell.framework ?? 'no agent'}`, standingOfCell(cell));
}

function slotLink({ standing, warned, results }: Slot, anchors: Anchors): Markup {
  const own = results.filter(({ cell, check }) => !isLint(cell, check));
  const outcome = worst(own.map(({ check }) => check));
  const deciding = own.find(({ check }) => outcomeOf(check) === outcome) ?? results[0];
  const { cell, check } = deciding;
  const proof = proofsIn(cell).get(check.part)?.proof;
  const [good, all] = showsProof(cell)
    ? [Number(proof === 'works'), Number(proof !== undefined)]
    : [own.filter(({ check }) => check.status === 'pass').length, own.length];
  const filters = markup`${findable(own, cell.framework ?? '', STANDINGS[standing].word, warned ? 'warning' : '')} data-score="${good}/${all}"`;
  const name = rowName(check.part) + (cell.framework ? ` in ${cell.framework}` : '');
  return link(anchors.part(deciding), name, standing, filters, warned && sign('warn', 'with a warning'));
}

export function legend(standings: Standing[]): Markup {
  const rows = explained(standings).map((standing) => {
    const { claim, meaning } = STANDINGS[standing];
    return markup`<tr><th scope="row">${badge(standing)}</th><td><b>${claim}</b></td><td>${meaning}</td></tr>`;
  });
  return markup`<table id="legend" aria-label="What the signs mean"><thead><tr><th scope="col">Sign</th>
<th scope="col">May you say “works in this agent”?</th><th scope="col">Why</th></tr></thead><tbody>${rows}</tbody></table>`;
}
