import type { SlashCommand } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { describeEnd } from '../../../lab/conversation/transcript.ts';
import { lostText } from '../../../lab/evidence/arrival.ts';
import type { ModelRequest } from '../../../model/dialect.ts';
import { excerpt } from '../../../util/checks.ts';
import { ARGUMENT, type CommandRun, expansionOf, PLACEHOLDER, typedIn } from '../commands.ts';
import { asTyped } from '../typing.ts';
import { type Judge, NOTHING_TO_SEEK, outputOf, stderrAbout } from './judge.ts';

interface CommandSetting {
  /** The first request of a turn with no command. */
  opening: ModelRequest | undefined;
  /** What the driver knows of commands that are not expanded. */
  hint: string | undefined;
}

export function commandCheck(command: SlashCommand, run: CommandRun, setting: CommandSetting, judge: Judge): Check {
  return asTyped(judgeCommand(command, run, setting, judge), run, judge.agent, setting.hint);
}

function judgeCommand(command: SlashCommand, run: CommandRun, { opening, hint }: CommandSetting, judge: Judge): Check {
  const on = judge.on('used', command);
  const typed = typedIn(run, opening);
  if (!typed) {
    const details = {
      hint: 'Its output says why. It may have a command of its own by that name.',
      evidence: outputOf(run, 1500),
    };
    return run.exit?.signal
      ? on.error(`${judge.agent} ${describeEnd(run)} before it sent /${command.name} on.`, details)
      : on.fail(`${judge.agent} sent nothing to the model for /${command.name}.`, details);
  }
  const { state, missing, evidence: seen } = expansionOf(command, typed);
  if (state === 'unknown') return on.skip(NOTHING_TO_SEEK);
  if (state === 'absent') {
    const typedLine = typed.text.split('\n').findLast((line) => line.includes(ARGUMENT));
    return on.fail(`${judge.agent} did not expand /${command.name}.`, {
      cause: 'agent',
      hint: `Check the file's syntax, and that nothing else has its name. ${(run.mode !== 'interactive' && hint) || ''}`.trim(),
      evidence: [...excerpt('The prompt as sent', typed.text, typedLine ?? '\0'), ...stderrAbout(run, command.name)],
    });
  }
  if (run.renamed) {
    return on.warn(`${judge.agent} has a /${command.name} of its own, and offers this one as /${run.renamed}.`, {
      hint: 'Give it another name.',
      evidence: seen,
    });
  }
  const placeholder = PLACEHOLDER.exec(command.body)?.[0];
  const arrived = typed.text.includes(ARGUMENT);
  if (placeholder && (typed.hasExactly(placeholder, command.body.split(placeholder).length - 1) || !arrived)) {
    const fate = arrived ? 'and added the arguments after the text' : 'and the arguments were lost';
    return on[arrived ? 'warn' : 'fail'](`${judge.agent} expanded it, but did not fill in ${placeholder}, ${fate}.`, {
      hint: 'Agents differ: some read $ARGUMENTS, others {{args}}.',
      evidence: seen,
    });
  }
  if (state === 'cut')
    return on.warn(`${judge.agent} expanded only part of it. ${lostText(missing)}`, { evidence: seen });
  return on.pass(placeholder ? 'It was expanded, with its arguments.' : 'It was expanded.', { evidence: seen });
}
