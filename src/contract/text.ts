import { createHash } from 'node:crypto';

/** A command as it would be typed into a POSIX shell. */
export function shellQuote(argv: readonly string[]): string {
  return argv.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`)).join(' ');
}

/** A short, stable name for some content. */
export function digest(...parts: (string | Uint8Array)[]): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest('hex').slice(0, 16);
}

/** 1,234. Small counts do without the locale data, whose first use costs a tenth of a short command's time. */
export function grouped(count: number): string {
  return count < 1000 ? `${count}` : count.toLocaleString('en');
}

export function plural(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** UTF-8 without its byte-order mark. */
export function decode(bytes: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Flags for a command line. `true` gives the bare flag, a list repeats it, and `false` or undefined leaves it out. */
export function flagsOf(values: Record<string, string | string[] | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = false]) => {
    if (typeof value === 'boolean') return value ? [`--${name}`] : [];
    return [value].flat().flatMap((item) => [`--${name}`, `${item}`]);
  });
}
