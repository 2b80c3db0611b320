/** No agent says in one way that it refused a command, so the lab makes the command leave a trace when it runs. */
import { LabError } from '../../contract/errors.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';

/** A command with one of these may end its shell, and so never reach a line that comes after it. */
const MAY_END_SHELL = /\b(exit|exec|kill|source|eval|set\s+-\w*[euo])\b|(^|[;&|\n])\s*\.\s|\$\{\w+:?\?|\\$/;
/** It keeps the command line of the shell that ran it, and passes on the exit status of the command before it. */
const PROGRAM = '#!/bin/sh\ncat /proc/$PPID/cmdline >"$0.ran" 2>/dev/null\nexit "$1"\n';

export interface Witness {
  /** The program that leaves the trace. It is unique in its sandbox. */
  name: string;
  /** The line that was added. Hooks see it in their input. */
  line: string;
  /** The command with that line. */
  command: string;
  /** `result` is what the agent answered the call with. */
  ran(result: string | undefined): Promise<boolean>;
  /** The command line of the shell that ran it. Empty where the system does not tell. */
  ranIn(): Promise<string>;
}

/** `number` counts the witnesses of a sandbox, from 1. */
export async function addWitness(sandbox: Sandbox, command: string, number: number): Promise<Witness> {
  // A command that does not parse never reaches its witness, and would look blocked.
  const syntax = await sandbox.run({ argv: ['bash', '-O', 'extglob', '-n', '-c', command] });
  if (syntax.code !== 0) throw new LabError(`Bash cannot parse the command: ${command}`, syntax.stderr.trim());
  const name = `crosslab-${1000 + number}`;
  const path = `${sandbox.paths.lab}/bin/${name}`;
  await sandbox.write(path, PROGRAM, 0o755);
  // By name, not by path: an agent or a hook may refuse a command for naming a path outside the project.
  const line = `${name} $?`;
  return {
    name,
    line,
    // It goes last where it can: hooks often look at how a command begins.
    command: MAY_END_SHELL.test(command) ? `${line}\n${command}` : `${command.trimEnd()}\n${line}`,
    ranIn: async () => (await sandbox.read(`${path}.ran`))?.toString() ?? '',
    // A command that changes PATH loses the program, but the shell's complaint shows as well that it ran.
    ran: async (result) =>
      (await sandbox.read(`${path}.ran`)) !== undefined || Boolean(result?.includes(`${name}: command not found`)),
  };
}
