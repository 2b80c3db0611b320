import type { Cell, Check } from '../../contract/report.ts';
import { type Group, groupBy } from '../../util/lists.ts';
import { duration, plural } from '../../util/text.ts';
import { ARTIFACT_PATH } from '../artifacts.ts';
import { notesOfCell } from '../findings.ts';
import { type Result, resultsOf, slotOf } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { isRed, isRemarkable, outcomeOf, rank, tallyText, worst } from '../outcome.ts';
import { markOfCell, proofText } from '../proof.ts';
import { type Anchors, advice, figures, filterable, pips, prose, rerun, sign } from './pieces.ts';

const SANDBOXES = { docker: 'Docker', local: 'Local', host: 'None: on the host', none: 'None: nothing was started' };
const INSTALLERS = { plugin: "By the agent's own plugin mechanism", parts: 'Part by part' };

/** Everything that is known of one cell. */
export function cellCard(cell: Cell, anchors: Anchors): Markup {
  const results = resultsOf([cell]);
  const parts = groupBy(results, ({ check }) => check.part);
  const badness = (group: Result[]) => rank(worst(group.map(({ check }) => check)));
  parts.sort((a, b) => badness(a) - badness(b));
  const agent = [cell.framework ?? cell.suite, cell.frameworkVersion].filter(Boolean).join(' ');
  return markup`<details class="card cell" id="${anchors.cell(cell)}" ${filterable(results)}>
<summary>${sign(markOfCell(cell))}<span><b>${cell.subject}</b> <span class="place">${agent}</span></span>
<small>${proofText([cell]) || tallyText(cell.checks)} · ${duration(cell.durationMs)}</small></summary>
<div class="body">${facts(cell)}${notesOfCell(cell).map((note) => markup`<p class="note">${prose(note)}</p>`)}
<div class="parts">${parts.map((group) => ladder(group, anchors, parts.length === 1))}</div>
${figures(cell.evidence)}${artifacts(cell)}${rerun(cell)}</div></details>\n`;
}

function facts({ sandbox, durationMs, agentMs, promptChars, installedBy, overrides }: Cell): Markup {
  const entries = {
    Sandbox: SANDBOXES[sandbox.kind] + (sandbox.networkBlocked ? ', network blocked' : ''),
    Time: duration(durationMs) + (agentMs > 0 ? `, ${duration(agentMs)} of it in the agent` : ''),
    'Added to the prompt': promptChars !== undefined && plural(promptChars, 'character'),
    Installed: installedBy && INSTALLERS[installedBy],
  };
  const items = Object.entries(entries).map(
    ([name, text]) => text && markup`<div><dt>${name}</dt><dd>${text}</dd></div>`,
  );
  const flags = overrides?.map((override) => markup`<dd><code>${override}</code></dd>`) ?? [];
  const changed = flags.length > 0 && markup`<div class="wide"><dt>Defaults overridden</dt>${flags}</div>`;
  return markup`<dl>${items}${changed}</dl>`;
}

function ladder(results: Group<Result>, anchors: Anchors, alone: boolean): Markup {
  const checks = results.map(({ check }) => check);
  const { outcome } = slotOf(results);
  return markup`<details class="part" id="${anchors.part(results[0])}"${(alone || isRed(outcome)) && ' open'}>
<summary>${sign(outcome)}<span class="place">${results[0].check.part}</span>${pips(checks)}</summary>
<ol class="ladder">${checks.map(rung)}</ol></details>\n`;
}

function rung(check: Check): Markup {
  const outcome = outcomeOf(check);
  const proof = figures(check.evidence);
  const folded = proof.length > 0 && markup`<details class="proof"><summary>Evidence</summary>${proof}</details>`;
  const more = isRemarkable(outcome) ? [advice(check), proof] : [outcome === 'skip' && advice(check), folded];
  const message = markup`<p class="message">${prose(check.message)}</p>`;
  return markup`<li class="${outcome}">${sign(outcome)}<b>${check.id}</b><div>${message}${more}</div></li>`;
}

function artifacts({ artifacts = [] }: Cell): Markup | false {
  const links = artifacts.map(({ label, path }) =>
    ARTIFACT_PATH.test(path) ? markup`<a href="${path}" download>${label}</a> ` : markup`<span>${label}</span> `,
  );
  return links.length > 0 && markup`<p class="advice"><b>Files</b><span class="links">${links}</span></p>`;
}
