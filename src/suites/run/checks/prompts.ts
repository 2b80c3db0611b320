/** Checks on the parts that are prompts: subagents and instructions. */
import { posix } from 'node:path';
import type { Instructions, Subagent, Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { arrival, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { evidence } from '../../../util/checks.ts';
import { decode } from '../../../util/text.ts';
import type { Observation } from '../observe.ts';
import { type Judge, stderrAbout } from './judge.ts';
import { listingEvidence } from './skills.ts';

export function subagentChecks(subagent: Subagent, main: Observation, judge: Judge): Check[] {
  const found = main.subagents.get(subagent);
  const advertised = judge.on('advertised', subagent);
  if (!found) {
    const dropped = advertised.fail(`${judge.agent} dropped this subagent: the model was never told of it.`, {
      cause: 'agent',
      hint: 'Check its frontmatter: agents differ on `tools`, `model` and `color`, and on keys that they do not know.',
      evidence: [
        ...stderrAbout(
          main.transcript,
          posix.basename(subagent.file),
          subagent.name,
          'Validation',
          'Unrecognized key',
          'tools: ',
        ),
        ...listingEvidence('subagents', main.listedSubagents),
      ],
    });
    return [dropped, ...judge.notReached(['described', 'used'], subagent)];
  }
  const { listed, delegation } = found;
  const used = judge.on('used', subagent);
  const { state, evidence: seen } = arrival(
    markerLines(subagent.body),
    "The child's request",
    new SentText(visibleText(delegation?.child)),
  );
  return [
    advertised.pass(`Listed as ${listed.name}.`),
    judge.described(judge.on('described', subagent), subagent.description, listed.description, true),
    delegation?.child && state !== 'absent'
      ? used.pass("The child's request carries its prompt.", { evidence: seen })
      : used.fail(
          delegation?.child
            ? "A child ran, but its request lacks the subagent's prompt."
            : `${judge.agent} did not start it.`,
          {
            hint: 'Check `model` and `tools` in its frontmatter: this agent may not know those names.',
            evidence: evidence('request', 'What came back', delegation?.result ?? '', 1200),
          },
        ),
  ];
}

/** The text of instructions, with that of the files which lines such as `@./more.md` bring in. */
function withImports({ body, file }: Instructions, { files }: Subject): string {
  return body.replace(/^@(\S+)\s*$/gm, (line, path: string) => {
    const entry = files.find((it) => it.path === posix.join(posix.dirname(file), path));
    return entry?.type === 'file' ? decode(entry.data) : line;
  });
}

export function instructionsArrival(instructions: Instructions, subject: Subject, { transcript }: Observation) {
  return arrival(
    markerLines(withImports(instructions, subject)),
    'The request',
    new SentText(visibleText(transcript.request)),
  );
}

export function instructionsCheck(
  instructions: Instructions,
  subject: Subject,
  main: Observation,
  judge: Judge,
): Check {
  const on = judge.on('advertised', instructions);
  const { state, missing, evidence } = instructionsArrival(instructions, subject, main);
  if (state === 'whole') return on.pass('Its text reached the model.', { evidence });
  const hint = 'Check its size, and any @imports: not every agent follows them.';
  return state === 'cut'
    ? on.warn(`Only part of it reached the model. Lost: "${missing?.slice(0, 80)}".`, { hint, evidence })
    : on.fail(`${judge.agent} did not pass it to the model.`, { cause: 'agent', hint, evidence });
}
