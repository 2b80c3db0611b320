/** A card for each finding. It holds every place with its own words, file, evidence and command. */
import { plural } from '../../util/text.ts';
import {
  evidenceFor,
  type FindingKind,
  frameworkOf,
  locationOf,
  placeOf,
  placesOf,
  type ReportFinding,
} from '../findings.ts';
import type { Result } from '../grid.ts';
import { checkNameOf, statementOf } from '../heading.ts';
import { type Markup, markup } from '../markup.ts';
import { isRed, WORDS } from '../outcome.ts';
import type { Anchors } from './anchors.ts';
import { conversation, isRequest, logs } from './evidence.ts';
import { advice, field, findable, ofAgent, prose, rerun, shareButton, sign } from './pieces.ts';

const OPEN_CARDS = 3;
const NAMED_PLACES = 3;

export const SECTIONS: { kind: FindingKind; id: string; title: string; noun: string }[] = [
  { kind: 'fail', id: 'failures', title: 'What broke', noun: 'failure' },
  { kind: 'error', id: 'errors', title: 'What could not be tested', noun: 'error' },
  { kind: 'expected', id: 'known', title: 'What is known to fail', noun: 'known failure' },
  { kind: 'warn', id: 'warnings', title: 'What to look at', noun: 'warning' },
  { kind: 'lint', id: 'lint', title: 'What lint found in the files', noun: 'lint finding' },
  { kind: 'skip', id: 'skips', title: 'What was skipped', noun: 'skip' },
  { kind: 'set-aside', id: 'untested', title: 'Files for agents that were not tested', noun: 'file' },
];

export function findingSections(findings: ReportFinding[], withSubject: boolean, anchors: Anchors): Markup[] {
  return SECTIONS.flatMap(({ kind, id, title, noun }) => {
    const own = findings.filter((finding) => finding.kind === kind);
    if (own.length === 0) return [];
    const places = own.reduce((sum, { results }) => sum + results.length, 0);
    const count = plural(places, noun) + (places > own.length ? ` in ${plural(own.length, 'group')}` : '');
    const cards = own.map((finding, index) => card(finding, index < OPEN_CARDS, withSubject, anchors));
    return markup`<section id="${id}" class="findings"><h2>${title} <small data-noun="${noun}">${count}</small></h2>\n${cards}</section>`;
  });
}

function card(finding: ReportFinding, isEarly: boolean, withSubject: boolean, anchors: Anchors): Markup {
  const { check, outcome, results } = finding;
  const [first, ...others] = placesOf(results, withSubject, NAMED_PLACES);
  const places = results.map((result) => place(result, finding, withSubject, anchors));
  return markup`<details class="card finding ${outcome}"${isRed(outcome) && isEarly && ' open'}>
<summary>${sign(outcome, WORDS[outcome])}<span><b class="heading">${prose(statementOf(check).heading)}</b>
<code class="where">${first}${others.length > 0 && ', and elsewhere'}</code></span>
<small class="count">${results.length > 1 && plural(results.length, 'place')}</small></summary>
${places}</details>\n`;
}

function place(result: Result, finding: ReportFinding, withSubject: boolean, anchors: Anchors): Markup {
  const { kind, outcome, results } = finding;
  const { cell, check } = result;
  const name = placeOf(result, withSubject);
  const id = anchors.check(result);
  const { heading, rest } = statementOf(check);
  const filters = markup`${ofAgent(frameworkOf(result))}${findable([result], name, cell.subject, ...(kind === 'fail' ? ['broken'] : []))}`;
  const common = markup`id="${id}" data-name="${name}" data-heading="${heading}"${filters}`;
  const toCell = markup`<a href="#${anchors.part(result)}">${kind === 'skip' ? name : 'All checks of this part'}</a>`;
  if (kind === 'skip')
    return markup`<div class="place brief" ${common}>${toCell} ${prose([rest, check.hint].join(' '))}</div>`;

  const isFirst = result === results[0];
  const message = isFirst && check.message === finding.check.message ? rest : check.message;
  const evidence = isRed(outcome) ? evidenceFor(result) : check.evidence;
  const body = markup`<div class="body">${message && markup`<p class="message">${prose(message)}</p>`}
${conversation(result)}${logs(evidence.filter((item) => !isRequest(item)))}${advice(check)}${kind !== 'lint' && rerun(cell)}
${field('Check', markup`<span class="links"><code>${checkNameOf({ check, kind })}</code> ${kind !== 'lint' && toCell} ${shareButton(id)}</span>`)}</div>`;
  if (results.length === 1) return markup`<div class="place" ${common}>${body}</div>`;
  return markup`<details class="place" ${common}${isFirst && ' open'}>
<summary><code>${name}</code> <small>${locationOf(check)}</small></summary>${body}</details>`;
}
