import { plural } from '../../util/text.ts';
import { evidenceFor, partName, placesOf, type ReportFinding, titleOf } from '../findings.ts';
import type { Result } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { isRed } from '../outcome.ts';
import { type Anchors, advice, figures, filterable, prose, rerun, sign } from './pieces.ts';

const OPEN_FAILURES = 3;
const OPEN_LINKS = 12;

export function findingCards(findings: ReportFinding[], withSubject: boolean, anchors: Anchors): Markup[] {
  const nameOf = ({ cell, check }: Result) =>
    partName(cell.subject, check.part, withSubject) + (cell.framework ? ` in ${cell.framework}` : '');
  return findings.map((finding, index) => {
    const { cell, check, outcome, results } = finding;
    const red = isRed(outcome);
    const [place, ...places] = placesOf(finding, withSubject, 3);
    const evidence = figures(red ? evidenceFor(finding) : check.evidence, results.length > 1 ? nameOf(finding) : '');
    const links = markup`${results.map((result) => markup`<a href="#${anchors.part(result)}">${nameOf(result)}</a> `)}`;
    const all = markup`<details><summary>${plural(results.length, 'place')}</summary>${links}</details>`;
    return markup`<details class="card finding ${outcome}" ${filterable(results)}${red && index < OPEN_FAILURES && ' open'}>
<summary>${sign(outcome)}<span><b>${titleOf(finding)}</b>
<span class="place">${place}${places.length > 0 && ', and elsewhere'}</span>
<span class="message">${prose(check.message)}</span></span></summary>
<div class="body">${advice(check)}${evidence}${rerun(cell)}
<div class="advice"><b>Details</b><div class="links">${results.length > OPEN_LINKS ? all : links}</div></div></div>
</details>`;
  });
}
