import { createHash } from 'node:crypto';

const CLIP_LIMIT = 4000;

/** Cuts the middle out of a long text. */
export function clip(text: string, limit = CLIP_LIMIT): string {
  if (text.length <= limit) return text;
  const half = Math.floor(limit / 2);
  return `${text.slice(0, half)}\n… ${text.length - 2 * half} characters left out …\n${text.slice(-half)}`;
}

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

/** With LF in place of CRLF and of a lone CR. */
export function withLineFeeds(text: string): string {
  return text.replace(/\r\n?/g, '\n');
}

/** Flags for a command line. `true` gives the bare flag, a list repeats it, and `false` or undefined leaves it out. */
export function flagsOf(values: Record<string, string | string[] | number | boolean | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value = false]) => {
    if (typeof value === 'boolean') return value ? [`--${name}`] : [];
    return [value].flat().flatMap((item) => [`--${name}`, `${item}`]);
  });
}

export function duration(ms: number): string {
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)} s`;
  const seconds = Math.round(ms / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** `a, b, c and 4 more` */
export function listOf(items: string[], limit = 6): string {
  if (items.length <= limit + 1) return items.join(', ');
  return `${items.slice(0, limit).join(', ')} and ${items.length - limit} more`;
}

/** Flags as `--name=value`, for values that may start with a dash. Undefined leaves one out. */
export function joinedFlags(values: Record<string, string | number | undefined>): string[] {
  return Object.entries(values).flatMap(([name, value]) => (value === undefined ? [] : `--${name}=${value}`));
}

/** A path as a command line must have it, so that it is not taken for a flag. */
export function asOperand(path: string): string {
  return path.startsWith('-') ? `./${path}` : path;
}
