import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { CLI, folder } from '../../tests/support/cli.ts';
import { medians, printRatio } from '../measure.ts';

/** With no variables, so that none adds a fixed cost to every start of Node. */
const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { env: {} });

export default async function benchmarkStart(): Promise<void> {
  const out = folder();
  const ms = await medians(
    {
      bare: () => node('-e', '0'),
      help: () => node(CLI, '--help'),
      lint: () => node(CLI, 'lint', 'hello-skill', '--out', out),
    },
    21,
  );
  printRatio('--help / node -e 0', ms.help, ms.bare, 'at most 3');
  printRatio('lint hello-skill / node -e 0', ms.lint, ms.bare, 'at most 5');
}
