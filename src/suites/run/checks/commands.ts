import type { SlashCommand } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { modeOf } from '../../../lab/conversation/transcript.ts';
import { arrival, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { evidence } from '../../../util/checks.ts';
import { ARGUMENT, type CommandRun, typedIn } from '../commands.ts';
import { type Judge, stderrAbout } from './judge.ts';

const PLACEHOLDER = /\$ARGUMENTS|\{\{args\}\}/;

export function commandCheck(command: SlashCommand, run: CommandRun, hint: string | undefined, judge: Judge): Check {
  return { ...judgeCommand(command, run, hint, judge), ...modeOf(run) };
}

function judgeCommand(command: SlashCommand, run: CommandRun, hint: string | undefined, judge: Judge): Check {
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
