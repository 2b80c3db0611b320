import type { Command } from 'commander';
import type { ProbeFlags } from '../../suites/probe/arguments.ts';
import type { ProbeTarget } from '../../suites/probe/target.ts';
import { atEnd } from '../at-end.ts';
import { type RunFlags, repeated, sandboxOption, splitAtDashes, withRunFlags } from '../options.ts';

const EXAMPLES = `
Examples:
  crosslab probe -- node server.js
  crosslab probe --call greet --args '{"name": "Ada"}' -- node server.js
  crosslab probe https://example.com/mcp --header "Authorization: Bearer $TOKEN"
  crosslab probe ./my-plugin --sandbox local`;

export function probe(program: Command): void {
  const command = program
    .command('probe')
    .description('check an MCP server by itself, against the specification and the rules of model providers')
    .usage('[options] <URL | SUBJECT | -- COMMAND...>')
    .argument('[target...]', 'a URL, a folder that declares servers, or after -- the command of a stdio server')
    .option('--header <header>', '"Name: value" for an HTTP server; may be repeated', repeated)
    .option('--call <tool>', 'call this tool once, and check its result')
    .option('--args <json>', 'the arguments for --call (default: {})')
    .option('--server <name>', "only this one of a folder's servers")
    .option('--plugin <name>', 'only this entry of a marketplace')
    .addHelpText('after', EXAMPLES);
  withRunFlags(
    command,
    sandboxOption('run the server in a copy of the folder, with no network (default: no sandbox)'),
  ).action(async (words: string[], flags: RunFlags & ProbeFlags) => {
    const { operands, command: argv } = splitAtDashes(words);
    const [{ createContext }, { startHostWorkerAhead }] = await Promise.all([
      import('../context.ts'),
      import('../../sandbox/process-pipe.ts'),
    ]);
    const context = createContext(flags.sandbox);
    if (argv && !flags.sandbox) atEnd.push(startHostWorkerAhead(context.settings.hostEnv.PATH));
    const [{ execute }, { rerunFlags, targetsOf }, { probeCase }] = await Promise.all([
      import('../execute.ts'),
      import('../../suites/probe/arguments.ts'),
      import('../../suites/probe/cases.ts'),
    ]);
    const targets = await targetsOf(operands, argv, flags, process.cwd());

    const isSandboxed = ({ needsSandbox }: ProbeTarget) => flags.sandbox !== undefined || needsSandbox;
    const backend = targets.some(isSandboxed) ? await context.backend() : undefined;
    const setup = {
      settings: context.settings,
      timeoutMs: flags.timeout && flags.timeout * 1000,
      flags: rerunFlags(flags),
    };
    await execute(
      targets.map((target) => probeCase(target, { ...setup, backend: isSandboxed(target) ? backend : undefined })),
      flags,
      context,
    );
  });
}
