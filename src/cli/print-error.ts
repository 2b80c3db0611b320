import { LabError } from '../contract/errors.ts';
import { oneLine, printable, withoutLogCommands } from '../util/printable.ts';
import { withoutSecrets } from '../util/redact.ts';

export function printError(error: unknown): void {
  process.stderr.write(withoutLogCommands(`crosslab: ${printable(withoutSecrets(describe(error)))}\n`));
}

/** One line on stderr. */
export function say(text: string): void {
  process.stderr.write(withoutLogCommands(`${oneLine(withoutSecrets(text))}\n`));
}

function describe(error: unknown): string {
  if (error instanceof LabError) return error.hint ? `${error.message}\n${error.hint}` : error.message;
  if (error instanceof Error && 'syscall' in error) return `${error.message}\nCheck the path, its rights and the disk.`;
  return `this is a bug; please report it.\n${error instanceof Error ? error.stack : error}`;
}
