import type { Cell, Check, Evidence } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';
import { spans } from '../excerpt.ts';
import { locationOf } from '../findings.ts';
import type { Result } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { GLYPHS, isRemarkable, type Mark, outcomeOf, WORDS } from '../outcome.ts';

const MAX_PIPS = 8;

/** The ids of a page's cells and parts. They are numbers, so that no name ends up in a link. */
export class Anchors {
  readonly #cells: Map<Cell, { id: string; parts: Map<string, number> }>;

  constructor(cells: Cell[]) {
    const numbered = (cell: Cell) => new Map(unique(cell.checks.map(({ part }) => part)).map((part, at) => [part, at]));
    this.#cells = new Map(cells.map((cell, index) => [cell, { id: `cell-${index}`, parts: numbered(cell) }]));
  }

  cell(cell: Cell): string {
    return this.#cells.get(cell)?.id ?? '';
  }

  part({ cell, check }: Result): string {
    return `${this.cell(cell)}-${this.#cells.get(cell)?.parts.get(check.part)}`;
  }
}

export function sign(outcome: Mark): Markup {
  return markup`<span class="sign ${outcome}" role="img" aria-label="${WORDS[outcome]}">${GLYPHS[outcome]}</span>`;
}

/** A short ladder at a glance: one bar for each check. */
export function pips(checks: Check[]): Markup | false {
  const bars = checks.map((check) => markup`<i class="${outcomeOf(check)}"></i>`);
  return checks.length > 1 && checks.length <= MAX_PIPS && markup`<span class="pips">${bars}</span>`;
}

/** Marks an element for the filters: the words that find it, its frameworks, and whether it holds a problem. */
export function filterable(results: Result[]): Markup {
  const problems = results.filter(({ check }) => isRemarkable(outcomeOf(check)));
  const frameworks = (of: Result[]) => unique(of.map(({ cell }) => encodeName(cell.framework))).join(' ');
  const words = unique([
    ...results.flatMap(({ cell, check }) => [cell.subject, cell.framework ?? '', check.part]),
    ...results.flatMap(({ check }) => (check.status === 'pass' ? [] : [check.id, check.message])),
  ]);
  const text = words.join(' ').toLowerCase();
  return markup`data-words="${text}" data-in="${frameworks(results)}" data-problems="${frameworks(problems)}"`;
}

/** A framework as one word of an attribute. */
export function encodeName(framework: string | null): string {
  return framework?.replace(/\s/g, '_') || '-';
}

/** Text in which what stands between backticks is set as code. */
export function prose(text: string): Markup {
  return markup`${text.split(/(`[^`\n]+`)/).map((piece, index) => (index % 2 ? markup`<code>${piece}</code>` : piece))}`;
}

export function figures(evidence: Evidence[], source?: string): Markup[] {
  return evidence.map((item) => figure(source ? { ...item, label: `${item.label} (${source})` } : item));
}

function figure(evidence: Evidence): Markup {
  const [before, marked, after] = spans(evidence);
  const text =
    evidence.kind === 'diff' && !marked
      ? (before + after).split(/(?<=\n)/).map(diffLine)
      : markup`${before}${marked && markup`<mark>${marked}</mark>`}${after}`;
  const origin = evidence.kind === 'request' && markup`<span class="tag">what the model saw</span>`;
  return markup`<figure><figcaption>${evidence.label}${origin}</figcaption><pre tabindex="0">\n${text}</pre></figure>`;
}

function diffLine(line: string): Markup {
  if (/^(\+\+\+ |--- |@@)/.test(line)) return markup`<span class="muted">${line}</span>`;
  if (line.startsWith('+')) return markup`<ins>${line}</ins>`;
  return line.startsWith('-') ? markup`<del>${line}</del>` : markup`${line}`;
}

/** What a check has to say after its message. */
export function advice(check: Check): Markup {
  const line = (label: string, text: string | undefined) =>
    text && markup`<p class="advice"><b>${label}</b><span>${prose(text)}</span></p>`;
  return markup`${line('File', locationOf(check))}${line('Mode', check.mode)}${line('Expected', check.expected)}${line('Hint', check.hint)}`;
}

export function rerun({ rerun }: Cell): Markup {
  const copy = markup`<button type="button" class="copy scripted" aria-label="Copy the command">Copy</button>`;
  return markup`<p class="advice"><b>Rerun</b><span class="command"><code>${rerun}</code>${copy}</span></p>`;
}
