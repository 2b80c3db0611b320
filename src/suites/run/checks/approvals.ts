/** The lab approves every tool in advance, and users do not. This check shows what that hides. */
import type { Skill, SlashCommand } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { modeOf } from '../../../lab/conversation/transcript.ts';
import { arrival, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { evidence } from '../../../util/checks.ts';
import type { AskedUse } from '../by-hand.ts';
import { expansionOf, typedIn } from '../commands.ts';
import { type Judge, outputOf } from './judge.ts';

/** For a part that worked with everything approved. No check where it was not used again. */
export function approvalCheck(part: Skill | SlashCommand, use: AskedUse | undefined, judge: Judge): Check[] {
  if (!use || (!use.run && use.outcome?.result === undefined)) return [];
  const { approvals, outcome, run } = use;
  const on = judge.on('unattended', part);
  const mode = run ? modeOf(run) : {};
  const { state } =
    part.kind === 'command' && run
      ? expansionOf(part, typedIn(run, undefined))
      : arrival(markerLines(part.body), '', new SentText(`${outcome?.result}\n${outcome?.alongside}`));
  if (outcome?.isError || (run && state === 'absent')) {
    const said = run
      ? outputOf({ ...run, stdout: run.stdout.match(/"result":"(?:[^"\\]|\\.)*/)?.[0] ?? '' }, 800)
      : evidence('request', 'What came back', outcome?.result ?? '', 800);
    const hint =
      'A command in its text is refused unless it is allowed. List it under `allowed-tools`, with a * for its arguments.';
    return [
      on.fail(`It works only with its tools approved in advance. With a user's defaults, ${judge.agent} refuses it.`, {
        hint,
        evidence: said,
        ...mode,
      }),
    ];
  }
  if (approvals.length === 0) return [on.pass(`It needs no approval beyond what any ${part.kind} needs.`, mode)];
  return [
    on.warn(`${judge.agent} asks its user before it uses this ${part.kind}, and refuses it where nobody is there.`, {
      hint: 'Frontmatter that grants something, such as `allowed-tools` or `hooks`, and commands in the text cause this.',
      evidence: evidence(
        'text',
        'What it asks to approve',
        approvals.map(({ tool, input }) => `${tool}: ${JSON.stringify(input)}`).join('\n'),
        800,
      ),
      ...mode,
    }),
  ];
}
