import picocolors from 'picocolors';
import { GLYPHS, type Mark } from '../outcome.ts';
import { stringWidth, wrapAnsi } from './libraries.ts';

export interface Screen {
  width: number;
  color: boolean;
  /** False in a pipe, where a sentence stays on one line for grep. */
  wrap: boolean;
}

const COLORS = {
  error: 'magenta',
  fail: 'red',
  warn: 'yellow',
  expected: 'cyan',
  pass: 'green',
  skip: 'dim',
  partly: 'blue',
  loads: 'blue',
  'files-only': 'blue',
  untested: 'yellow',
  unsupported: 'dim',
  checked: 'dim',
  none: 'dim',
} as const;

export type Style = ReturnType<typeof styleOf>;

export function styleOf(screen: Screen) {
  const colors = picocolors.createColors(screen.color);
  const paint = (outcome: Mark, text: string) => colors[COLORS[outcome]](text);
  return {
    ...colors,
    width: screen.width,
    paint,
    badge: (outcome: Mark, label?: string) => paint(outcome, GLYPHS[outcome] + (label ? ` ${label}` : '')),
    /** `text` after `lead`, with further lines after `hanging`. */
    block(lead: string, text: string, hanging = ' '.repeat(stringWidth(lead))): string[] {
      const room = Math.max(10, screen.width - widest([lead, hanging]));
      const lines = text.replaceAll('\t', '  ').split('\n');
      const wrapped = lines.flatMap((line) =>
        screen.wrap && stringWidth(line) > room ? wrapAnsi(line, room, { hard: true }).split('\n') : line,
      );
      return wrapped.map((line, index) => ((index === 0 ? lead : hanging) + line).trimEnd());
    },
  };
}

export function pad(text: string, width: number): string {
  return text + ' '.repeat(Math.max(0, width - stringWidth(text)));
}

/** Cuts the middle out of plain text that is wider than `width`: names tend to differ at their ends. */
export function fit(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  const characters = [...text];
  for (let half = Math.floor((width - 1) / 2); half > 0; half--) {
    const cut = `${characters.slice(0, half).join('')}…${characters.slice(-half).join('')}`;
    if (stringWidth(cut) <= width) return cut;
  }
  return '…';
}

export function widest(texts: string[]): number {
  return texts.reduce((width, text) => Math.max(width, stringWidth(text)), 0);
}
