/** Whether the model can get at the files that a skill's body sends it to. */
import { flagger } from '../../../capability/lint/finding.ts';
import { lintReferences } from '../../../capability/lint/references.ts';
import type { Skill } from '../../../capability/subject.ts';
import type { Tree } from '../../../capability/tree.ts';
import type { Check } from '../../../contract/report.ts';
import { evidence, type Verdicts, worstOf } from '../../../util/checks.ts';
import { groupBy, unique } from '../../../util/lists.ts';
import { listOf, plural } from '../../../util/text.ts';
import type { FollowedReference } from '../references.ts';
import type { Judge } from './judge.ts';

/** An agent that asks before any read outside the project does so for every skill. That is no fault of this one. */
const WANTS_APPROVAL = /no interactive user|requires? (user )?(approval|confirmation)|haven't granted/i;

/** Words that introduce what the model is to write, in which a link is only a pattern. */
const TEMPLATE = /\b(this|following) (form|format|template|pattern)\b|like (this|so)|for example|e\.g\./i;

/** No check for a skill that names no file. */
export function filesCheck(skill: Skill, references: FollowedReference[], tree: Tree, judge: Judge): Check[] {
  const on = judge.on('files', skill);
  const lines = skill.body.split('\n');
  const deadLinks = [
    ...lintReferences(tree, skill, { body: skill.body, bodyLine: 1 }, flagger({ file: skill.file, lineOf: () => 1 })),
  ]
    .filter(
      ({ rule, line = 1 }) =>
        rule === 'reference-missing' && !TEMPLATE.test(lines.slice(Math.max(0, line - 4), line).join('\n')),
    )
    .map(({ message, fix }) => on.fail(message, { hint: fix, cause: 'missing-file' }));
  const byFile = groupBy(references, ({ file }) => file);
  const faults = [...byFile.flatMap((mentions) => faultOf(on, mentions, tree, judge.agent) ?? []), ...deadLinks];
  const worst = worstOf(faults);
  if (worst)
    return [
      faults.length > 1
        ? {
            ...worst,
            message: `${worst.message} ${plural(faults.length - 1, 'more file')} cannot be reached or run either.`,
          }
        : worst,
    ];
  if (byFile.length === 0) return [];
  if (references.every(({ path }) => !path))
    return [on.skip(`${judge.agent} did not say where the skill's folder is.`)];
  const read = references.filter(({ wasRead }) => wasRead).map(({ written }) => written);
  const lacking = unique(references.flatMap(({ lacks }) => lacks ?? []));
  const sentences = [
    `It names ${plural(byFile.length, 'file')}, and each is where it says.`,
    read.length > 0 && `The model read ${listOf(read)}.`,
    references.some(({ refusal }) => refusal) && `${judge.agent} asks its user before the model may read one.`,
    lacking.length > 0 && `Its users need ${listOf(lacking)}, which the sandbox lacks.`,
  ];
  return [on.pass(sentences.filter(Boolean).join(' '))];
}

function faultOf(on: Verdicts, mentions: FollowedReference[], tree: Tree, agent: string): Check | undefined {
  const lost = mentions.filter(({ found }) => found === 'missing');
  const works = (it: FollowedReference) => it.found && it.found !== 'missing';
  // A body may give the path for each agent in turn. A bare name elsewhere in it is a way out, but no more than that.
  const hasOtherWay = (it: FollowedReference) =>
    mentions.some((other) => works(other) && (other.style !== 'relative' || it.style === 'fixed' || other.runBy));
  const [dead] = lost.filter((it) => !hasOtherWay(it));
  if (dead) return on[mentions.some(works) ? 'warn' : 'fail'](...whyMissing(dead, tree, agent));

  const refused = mentions.find(({ refusal }) => refusal !== undefined && !WANTS_APPROVAL.test(refusal));
  if (refused) {
    const byHook = /\bhook\b/i.test(refused.refusal ?? '');
    return on.fail(`${byHook ? 'A hook' : agent} does not let the model read ${refused.written}.`, {
      hint: byHook ? "Have the hook let the plugin's own files through." : "Keep the file in the skill's own folder.",
      evidence: evidence('request', 'What came back', refused.refusal ?? '', 800),
    });
  }
  return worstOf(
    mentions.filter(works).map((it) => it.runBy !== undefined && whyItCannotStart(on, it, tree.text(it.file))),
  );
}

function whyMissing(
  { written, variable, unfilled, style, file, path }: FollowedReference,
  tree: Tree,
  agent: string,
): [string, { hint: string; cause: string }] {
  const relatively =
    "Give the path from the skill's folder, such as scripts/run.sh: every agent tells the model where that is.";
  const [message, hint] = !tree.isFile(file)
    ? [`It names ${written}, which does not exist.`, 'Add the file, or correct the path.']
    : unfilled
      ? [`${agent} does not fill in ${variable}, so ${written} is not found.`, relatively]
      : style === 'fixed'
        ? [`It names ${written}, and in ${agent} the skill is elsewhere.`, relatively]
        : [`${written} leads to ${path}, and no such file was installed.`, "Keep the file in the skill's own folder."];
  return [message, { hint, cause: 'missing-file' }];
}

function whyItCannotStart(
  on: Verdicts,
  { written, runBy, found, parseError }: FollowedReference,
  source: string,
): Check | undefined {
  const [firstLine = ''] = source.split('\n', 1);
  const isShell = /\.(ba)?sh$/.test(written) || /^#!.*\b(ba)?sh\b/.test(firstLine);
  if (runBy === 'itself' && found !== 'program')
    return on.fail(`It runs ${written}, which is not executable.`, {
      hint: 'Run chmod +x on it and commit that, or name its interpreter.',
    });
  if (firstLine.endsWith('\r') && (isShell || (runBy === 'itself' && firstLine.startsWith('#!'))))
    return on.fail(`It runs ${written}, whose lines end in CRLF.`, { hint: 'Save it with LF line ends.' });
  if (runBy === 'itself' && !isShell && !firstLine.startsWith('#!') && !source.includes('\0'))
    return on.fail(`It runs ${written}, which has no #! line.`, { hint: 'Add one, or name its interpreter.' });
  if (!parseError) return undefined;
  // A newer Python or Node than the sandbox's may take it.
  return on[isShell ? 'fail' : 'warn'](`It runs ${written}, which does not parse here.`, {
    evidence: evidence('stderr', 'The parser', parseError, 800),
  });
}
