#!/usr/bin/env node
import module from 'node:module';
import { Command, CommanderError } from 'commander';
import { version } from '../util/package.ts';
import { atEnd } from './at-end.ts';
import { commands } from './commands/index.ts';

// From Node 22 on, what each command loads is compiled only once.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

const program = new Command('crosslab')
  .description('Prove that a skill, MCP server or plugin works in real coding agents, with no key and no network.')
  .version(version)
  .helpCommand(false)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see the usage.')
  .exitOverride();
for (const [heading, group] of Object.entries(commands)) {
  program.commandsGroup(heading);
  for (const register of group) register(program);
}

// A closed stdout cancels a run (see context.ts); it is never a crash.
for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});

try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : 2;
  else {
    (await import('./print-error.ts')).printError(error);
    process.exitCode = 2;
  }
}
await Promise.allSettled(atEnd.map((release) => release()));
