import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../runner/plan.ts';
import type { SandboxChoice } from '../sandbox/choose.ts';
import { splitList } from '../util/lists.ts';

/** Timers hold at most 2^31 ms. */
const MAX_SECONDS = 2_000_000;

export interface RunFlags {
  sandbox?: SandboxChoice;
  jobs?: number;
  timeout?: number;
  shard?: Shard;
  out: string;
  json?: boolean;
}

export function between(least: number, most: number): (value: string) => number {
  return (value) => {
    if (/^\d+$/.test(value) && Number(value) >= least && Number(value) <= most) return Number(value);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

export const parseCount: (value: string) => number = between(1, 999_999);

export function parseSeconds(value: string): number {
  const seconds = Number(value);
  if (!(seconds > 0 && Number.isFinite(seconds))) throw new InvalidArgumentError('Give a number of seconds above 0.');
  return Math.min(seconds, MAX_SECONDS);
}

function parseShard(value: string): Shard {
  const [, index = 0, total = 0] = /^(\d+)\/(\d+)$/.exec(value)?.map(Number) ?? [];
  if (index < 1 || index > total) throw new InvalidArgumentError('Write it as I/N, from 1/N to N/N.');
  return { index, total };
}

/** For a flag that takes `a,b` and may be repeated. */
export function parseList(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...splitList(value)];
}

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** `NAME=VALUE`, or `NAME` for the user's own value. */
export function parseVariable(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = process.env[name ?? '']] = /^([A-Za-z_]\w*)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name || value === undefined)
    throw new InvalidArgumentError('Give NAME=VALUE, or the NAME of a variable that is set.');
  return { ...earlier, [name]: value };
}

export function sandboxOption(description = 'where cells run; auto takes Docker when an engine answers'): Option {
  return new Option('--sandbox <kind>', description).choices(['auto', 'docker', 'kubernetes', 'local']);
}

export function frameworkOption(): Option {
  return new Option(
    '--framework <ids>',
    'frameworks, such as claude-code,codex@latest; all; or ./a-folder of your own',
  ).argParser(parseList);
}

export function scopeOption(): Option {
  return new Option('--scope <scope>', 'where to install').choices(['user', 'project']).default('user');
}

export function pluginOption(): Option {
  return new Option('--plugin <name>', 'only this entry of a marketplace');
}

export function envOption(): Option {
  return new Option('--env <NAME[=VALUE]>', 'a variable for the subject; may be repeated').argParser(parseVariable);
}

/** The flags of every command that runs cells. */
export function withRunFlags(command: Command, sandbox: Option | null = sandboxOption()): Command {
  if (sandbox) command.addOption(sandbox);
  return command
    .option('--jobs <n>', 'cells at a time (default: the number of cores, at most 8)', parseCount)
    .option('--timeout <seconds>', 'the limit for each cell', parseSeconds)
    .option('--shard <I/N>', 'run only this share of the cells', parseShard)
    .option('--out <dir>', 'the report folder', 'crosslab-report')
    .option('--json', 'print the report alone on stdout');
}

/** Commander drops the `--`, which is all that tells the command `server` from the folder `server`. */
export function splitAtDashes(words: string[]): { operands: string[]; command: string[] | undefined } {
  const dashes = process.argv.indexOf('--');
  const command = dashes < 0 ? undefined : process.argv.slice(dashes + 1);
  return { operands: words.slice(0, words.length - (command?.length ?? 0)), command };
}

export function excludeOption(): Option {
  return new Option('--exclude <pattern>', 'a path to leave out, as in a .gitignore file; may be repeated').argParser(
    repeated,
  );
}
