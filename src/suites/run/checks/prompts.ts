/** Checks on the parts that are prompts: subagents and instructions. */

import { posix } from 'node:path';
import type { Instructions, Subagent } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import type { Delegation } from '../../../lab/conversation/actions.ts';
import { type Arrival, arrival, lostText, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { normalize } from '../../../lab/evidence/names.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { evidence, excerpt, type Verdicts } from '../../../util/checks.ts';
import type { Observation } from '../observation.ts';
import { type Judge, NOTHING_TO_SEEK, stderrAbout } from './judge.ts';
import { listingEvidence } from './skills.ts';

/** Instructions this short, such as "Be concise.", may be in the agent's own prompt word for word. */
const COMMONPLACE = 30;

/** Whether the entry by the subagent's name bears its description. The agent may have one of its own by that name. */
export function isDescribedIn(subagent: Subagent, { subagents }: Observation): boolean {
  const opening = normalize(subagent.description ?? '').slice(0, 40);
  return opening !== '' && normalize(subagents.get(subagent)?.listed.description ?? '').includes(opening);
}

export function subagentChecks(subagent: Subagent, main: Observation, control: Observation, judge: Judge): Check[] {
  const found = main.subagents.get(subagent);
  const advertised = judge.on('advertised', subagent);
  const lines = markerLines(subagent.body, new SentText(visibleText(main.transcript.request)));
  const prompt = arrival(lines, "The child's request", new SentText(visibleText(found?.delegation?.child)));
  const isBuiltInNamesake =
    found?.listed.name === control.subagents.get(subagent)?.listed.name &&
    !isDescribedIn(subagent, main) &&
    prompt.state !== 'whole';
  if (!found || isBuiltInNamesake) {
    const words = [posix.basename(subagent.file), subagent.name, 'Validation', 'Unrecognized key', 'tools: '];
    const why = found ? `The ${found.listed.name} that it lists is its own.` : 'The model was never told of it.';
    const dropped = advertised.fail(`${judge.agent} dropped this subagent. ${why}`, {
      cause: 'agent',
      hint: 'Check its frontmatter: agents differ on `tools`, `model` and `color`, and on keys that they do not know.',
      evidence: [...stderrAbout(main.transcript, ...words), ...listingEvidence('subagents', main.listedSubagents)],
    });
    return [dropped, ...judge.notReached(dropped, ['described', 'used'], subagent)];
  }
  return [
    advertised.pass(`Listed as ${found.listed.name}.`),
    judge.described(judge.on('described', subagent), subagent.description, found.listed.description, true),
    childCheck(judge.on('used', subagent), found.delegation, prompt, judge.agent),
  ];
}

function childCheck(on: Verdicts, delegation: Delegation | undefined, prompt: Arrival, agent: string): Check {
  const failure = {
    hint: 'Check `model` and `tools` in its frontmatter: this agent may not know those names.',
    evidence: evidence('request', 'What came back', delegation?.result ?? '', 1200),
  };
  if (!delegation?.child && /\bhook\b/i.test(delegation?.result ?? ''))
    return on.skip("A hook refused the lab's task for it.", {
      ...failure,
      hint: 'Write a scenario with a task that the hook lets through.',
    });
  if (!delegation?.child) return on.fail(`${agent} did not start it.`, failure);
  const seen = { evidence: prompt.evidence };
  switch (prompt.state) {
    case 'unknown':
      return on.skip(NOTHING_TO_SEEK);
    case 'absent':
      return on.fail("A child ran, but its request lacks the subagent's prompt.", failure);
    case 'cut':
      return on.warn(`The child got only part of its prompt. ${lostText(prompt.missing)}`, seen);
    case 'whole':
      return on.pass("The child's request carries its prompt.", seen);
  }
}

/** The text that the author meant the model to get, with that of the files which it brings in. */
export function meantText(instructions: Instructions): string {
  const texts = [instructions, ...instructions.imports].map(({ body }) =>
    // UTF-16, read as UTF-8, has a NUL beside each letter. Frontmatter is for the agent.
    body.replaceAll('\0', '').replace(/^---\r?\n[\s\S]*?\n---\r?\n/, ''),
  );
  // Each agent puts an import where it likes, so no marker may span two files.
  return texts.join('\n<!---->\n');
}

export function instructionsChecks(
  instructions: Instructions,
  { main, control }: { main: Observation; control: Observation },
  judge: Judge,
): { checks: Check[]; stillNamed: boolean | undefined } {
  const on = judge.on('advertised', instructions);
  const [sent, afterwards] = [main, control].map(({ transcript }) => visibleText(transcript.request)) as [
    string,
    string,
  ];
  const lines = markerLines(meantText(instructions), new SentText(afterwards));
  const stays = arrival(lines, '', new SentText(afterwards)).state === 'whole';
  const isCommonplace = lines.join('').length < COMMONPLACE;
  const arrived = arrival(lines, 'The request', new SentText(sent, stays && !isCommonplace ? '' : afterwards));
  const stillNamed = arrived.state === 'unknown' || isCommonplace ? undefined : stays;
  return { checks: [instructionsCheck(on, arrived, instructions.body, sent, judge.agent)], stillNamed };
}

function instructionsCheck(on: Verdicts, arrived: Arrival, body: string, sent: string, agent: string): Check {
  const { state, missing, evidence } = arrived;
  const saveAsUtf8 = 'Save it as UTF-8.';
  if (state === 'unknown') return on.skip(NOTHING_TO_SEEK);
  if (state !== 'whole' && body.includes('\0')) {
    const fate = sent.includes('\0') ? 'The model got garbage' : 'It did not reach the model';
    return on.fail(`${fate}: the file is UTF-16, and ${agent} reads UTF-8.`, {
      cause: 'encoding',
      hint: saveAsUtf8,
      evidence: sent.includes('\0') ? excerpt('The request', sent, '\0') : [],
    });
  }
  if (state === 'whole' && !body.includes('\0') && body.includes('\ufffd') && sent.includes('\ufffd')) {
    return on.warn('Its text reached the model with some letters garbled: the file is not UTF-8.', {
      cause: 'encoding',
      hint: saveAsUtf8,
      evidence: excerpt('The request', sent, '\ufffd'),
    });
  }
  if (state === 'whole') return on.pass('Its text reached the model.', { evidence });
  const hint = 'Check its size, and any @imports: not every agent follows them.';
  return state === 'cut'
    ? on.warn(`Only part of it reached the model. ${lostText(missing)}`, { hint, evidence })
    : on.fail(`${agent} did not pass it to the model.`, { cause: 'agent', hint, evidence });
}
