/** On Windows, `npm`, `npx` and most programs that npm installs are batch files, which only cmd.exe can start. */
import { existsSync } from 'node:fs';
import { win32 } from 'node:path';
import { LabError } from '../contract/errors.ts';

const escapeForCmd = (text: string) => text.replace(/[()[\]%!^"`<>&|;, *?]/g, '^$&');

/** As a C program splits its command line: backslashes count double only before a quote. */
const quote = (arg: string) =>
  `"${arg.replace(/(\\*)("|$)/g, (_, slashes, end) => slashes + slashes + (end && '\\"'))}"`;

/** `verbatim` is set if the words are quoted already. */
export function windowsCommand(
  argv: string[],
  { cwd, env }: { cwd: string; env: Record<string, string> },
  exists: (path: string) => boolean = existsSync,
): { argv: string[]; verbatim?: true } {
  const [program = '', ...args] = argv;
  const variable = (name: string) => Object.entries(env).findLast(([key]) => key.toUpperCase() === name)?.[1];
  const endings = (variable('PATHEXT') ?? '.COM;.EXE;.BAT;.CMD')
    .toLowerCase()
    .split(';')
    .filter((it) => /^\.(com|exe|bat|cmd)$/.test(it));
  const names = endings.includes(win32.extname(program).toLowerCase()) ? [program] : endings.map((it) => program + it);
  const dirs = /[\\/]/.test(program) ? [cwd] : (variable('PATH') ?? '').replaceAll('"', '').split(';').filter(Boolean);
  const file = dirs.flatMap((dir) => names.map((name) => win32.resolve(cwd, dir, name))).find(exists);
  if (!file || !/\.(bat|cmd)$/i.test(file)) return { argv };
  if (args.some((arg) => /[\r\n]/.test(arg)))
    throw new LabError(
      `${file} is a batch file, which cannot be given a line break.`,
      'Name the program that it starts.',
    );
  // Twice, since such a file hands its arguments to cmd.exe once more, as %*.
  const line = [escapeForCmd(file), ...args.map((arg) => escapeForCmd(escapeForCmd(quote(arg))))].join(' ');
  return { argv: [variable('COMSPEC') ?? 'cmd.exe', '/d', '/s', '/c', `"${line}"`], verbatim: true };
}
