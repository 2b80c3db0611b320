import type { SlashCommand } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import type { Transcript } from '../../lab/agent-lab.ts';
import { arrival, markerLines, SentText } from '../../lab/evidence/arrival.ts';
import type { Installation } from '../../lab/install/installation.ts';
import { evidence } from '../../util/checks.ts';
import { type Judge, stderrAbout } from './judge.ts';

const ARGUMENT = 'crosslab-argument';
const PLACEHOLDER = /\$ARGUMENTS|\{\{args\}\}/;

/** `renamed` is the name that worked, where the command's own did not. */
export type CommandRun = Transcript & { renamed?: string };

function typedIn({ request }: Transcript): string | undefined {
  return request?.supplied.flatMap(({ role, text }) => (role === 'user' ? [text] : [])).join('\n');
}

/** Types a command, in a run of its own. */
export async function runCommand(command: SlashCommand, installation: Installation): Promise<CommandRun> {
  const { lab } = installation;
  const { commands } = lab.driver;
  const plugin = installation.inPlugin(command) ? installation.plugin?.name : undefined;
  const type = (name: string) => lab.ask(ARGUMENT, { command: { name, plugin } });
  const expanded = (run: Transcript) =>
    arrival(markerLines(command.body), '', new SentText(typedIn(run) ?? '')).state !== 'absent';

  const run = await type(command.name);
  const renamed = 'lacks' in commands ? undefined : commands.renamed?.(command.name, plugin, lab.scope);
  if (expanded(run) || !renamed || renamed === command.name) return run;
  const again = await type(renamed);
  return expanded(again) ? { ...again, renamed } : run;
}

export function commandCheck(command: SlashCommand, run: CommandRun, hint: string | undefined, judge: Judge): Check {
  const on = judge.on('used', command);
  const typed = typedIn(run);
  if (typed === undefined) {
    return on.fail(`${judge.agent} sent nothing to the model for /${command.name}.`, {
      hint: 'Its output says why.',
      evidence: evidence('stderr', "The agent's output", `${run.stdout}\n${run.stderr}`, 1500),
    });
  }
  const { state, evidence: seen } = arrival(markerLines(command.body), 'The expanded prompt', new SentText(typed));
  if (state === 'absent') {
    return on.fail(`${judge.agent} did not expand /${command.name}.`, {
      cause: 'agent',
      hint: `Check the file's syntax, and that nothing else has its name. ${hint ?? ''}`.trim(),
      evidence: [
        ...evidence('request', 'The end of the prompt as sent', typed.slice(-400)),
        ...stderrAbout(run, command.name),
      ],
    });
  }
  if (run.renamed) {
    return on.warn(`${judge.agent} has a /${command.name} of its own, and offers this one as /${run.renamed}.`, {
      hint: 'Give it another name.',
      evidence: seen,
    });
  }
  const placeholder = PLACEHOLDER.exec(command.body)?.[0];
  if (placeholder && (typed.includes(placeholder) || !typed.includes(ARGUMENT))) {
    const arrived = typed.includes(ARGUMENT);
    const fate = arrived ? 'and added the arguments after the text' : 'and the arguments were lost';
    return on[arrived ? 'warn' : 'fail'](`${judge.agent} expanded it, but did not fill in ${placeholder}, ${fate}.`, {
      hint: 'Agents differ: some read $ARGUMENTS, others {{args}}.',
      evidence: seen,
    });
  }
  return on.pass(placeholder ? 'It was expanded, with its arguments.' : 'It was expanded.', { evidence: seen });
}
