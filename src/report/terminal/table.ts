import { groupBy, unique } from '../../util/lists.ts';
import { oneLine } from '../../util/printable.ts';
import { listOf } from '../../util/text.ts';
import { foldRows, type Grid, markOf, type Row, type Slot } from '../grid.ts';
import { GLYPHS, rank, tallyText } from '../outcome.ts';
import { proofsIn } from '../proof.ts';
import { STANDINGS } from '../standing.ts';
import { fit, pad, type Style, widest } from './style.ts';

const GAP = 2;
const MIN_NAME_WIDTH = 24;
const MAX_STAIRS = 10;

interface Layout {
  header: string[];
  row(name: string, slots: Row['slots']): string[];
}

/** The grid in the fullest layout that fits the screen. */
export function renderTable(grid: Grid, style: Style): string[] {
  const rows = foldRows(grid.rows);
  const nameWidth = widest(rows.map(({ part }) => `  ${oneLine(part)}`));
  const names = grid.columns.map((column) => oneLine(column ?? 'no agent'));
  const layout = grid.columns.every((column) => column === null)
    ? counts(nameWidth, style)
    : (columns(names, rows, nameWidth, style) ?? stairs(names, nameWidth, style) ?? lists(names, style));
  const body = groupBy(rows, ({ subject }) => subject).flatMap((group) => [
    style.bold(fit(oneLine(group[0].subject || 'The rest'), style.width)),
    ...group.flatMap(({ part, slots }) => layout.row(`  ${oneLine(part)}`, slots)),
  ]);
  return [...layout.header, ...body].map((line) => line.trimEnd());
}

function badge(slot: Slot | undefined, style: Style): string {
  if (!slot) return style.dim('·');
  const warning = slot.warned ? ` ${style.badge('warn', STANDINGS.warned.word)}` : '';
  return style.badge(markOf(slot), STANDINGS[slot.standing].word) + warning;
}

/** A column for each framework, with words in it. */
function columns(names: string[], rows: Row[], nameWidth: number, style: Style): Layout | undefined {
  const widths = names.map((name, index) => widest([name, ...rows.map(({ slots }) => badge(slots[index], style))]));
  const first = Math.min(nameWidth, style.width - widths.reduce((sum, width) => sum + width + GAP, 0));
  if (first < Math.min(nameWidth, MIN_NAME_WIDTH)) return undefined;
  const line = (name: string, texts: string[]) =>
    [pad(fit(name, first), first), ...texts.map((text, index) => pad(text, widths[index] ?? 0))].join(' '.repeat(GAP));
  return {
    header: [line('', names.map(style.bold))],
    row: (name, slots) => [
      line(
        name,
        slots.map((slot) => badge(slot, style)),
      ),
    ],
  };
}

/** One sign for each framework, under a staircase of names. */
function stairs(names: string[], nameWidth: number, style: Style): Layout | undefined {
  const step = 1 + GAP;
  const needed = Math.max(...names.map((name, index) => index * step + widest([name])));
  const first = Math.min(nameWidth, style.width - needed - GAP);
  if (names.length > MAX_STAIRS || first < Math.min(nameWidth, MIN_NAME_WIDTH)) return undefined;
  const room = style.width - first - GAP - names.length * step;
  return {
    header: names.map((name, index) => pad('', first + GAP) + style.dim(pad('│', step).repeat(index)) + name),
    row(name, slots) {
      const signs = slots.map((slot) =>
        pad(slot ? style.badge(markOf(slot)) + (slot.warned ? style.badge('warn') : '') : style.dim('·'), step),
      );
      const labels = unique(slots.flatMap((slot) => (slot ? remarksOn(slot) : [])));
      const remark = labels.length > 0 && room >= 8 ? style.dim(fit(labels.join(', '), room)) : '';
      return [pad(fit(name, first), first + GAP) + signs.join('') + remark];
    },
  };
}

/** What a sign alone does not say. */
function remarksOn({ standing, warned }: Slot): string[] {
  const shown = [STANDINGS[standing], ...(warned ? [STANDINGS.warned] : [])];
  return shown.flatMap(({ mark, word }) => (mark === 'pass' ? [] : `${GLYPHS[mark]} ${word}`));
}

/** Under each part, the frameworks that share an outcome. */
function lists(names: string[], style: Style): Layout {
  return {
    header: [],
    row(name, slots) {
      const filled = slots.flatMap((slot, index) => (slot ? { slot, framework: names[index] ?? '' } : []));
      filled.sort((a, b) => rank(markOf(a.slot)) - rank(markOf(b.slot)));
      const lines = groupBy(filled, ({ slot }) => badge(slot, style)).flatMap((group) => {
        const frameworks = group.map(({ framework }) => framework);
        return style.block('    ', `${badge(group[0].slot, style)}: ${listOf(frameworks, 40)}`, '      ');
      });
      return [fit(name, style.width), ...lines];
    },
  };
}

/** With no framework to compare, there is room to count each part's checks. */
function counts(nameWidth: number, style: Style): Layout {
  const first = Math.min(nameWidth, Math.floor(style.width * 0.6));
  return {
    header: [],
    row(name, [slot]) {
      if (!slot) return [];
      const checks = slot.results.map(({ check }) => check);
      const text =
        checks.length > 1 && proofsIn(slot.results[0].cell).size === 0
          ? style.badge(markOf(slot), tallyText(checks))
          : badge(slot, style);
      return style.block(pad(fit(name, first), first + GAP), text);
    },
  };
}
