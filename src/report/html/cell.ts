import type { Cell } from '../../contract/report.ts';
import { duration, plural } from '../../util/text.ts';
import { detailOf, slotsOf, standingOfCell } from '../agents.ts';
import { ARTIFACT_PATH } from '../artifacts.ts';
import { notesOfCell } from '../findings.ts';
import { markOf, type Result, resultsOf, type Slot } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { cellName, isRed, isRemarkable, outcomeOf, rank, WORDS } from '../outcome.ts';
import { isLint, proofsIn } from '../proof.ts';
import { STANDINGS, type Standing } from '../standing.ts';
import type { Anchors } from './anchors.ts';
import { conversation, isRequest, logs } from './evidence.ts';
import { rowName } from './grid.ts';
import { advice, badge, field, findable, ofAgent, prose, rerun, shareButton, sign } from './pieces.ts';

const SANDBOXES = {
  docker: 'Docker',
  kubernetes: 'Kubernetes',
  local: 'Local',
  host: 'None: on the host',
  none: 'None: nothing was started',
};
const INSTALLERS = { plugin: "By the agent's own plugin mechanism", parts: 'Part by part' };

/** A line in the list of all cells. */
export function cellLink(cell: Cell, anchors: Anchors): Markup {
  const standing = standingOfCell(cell);
  const results = resultsOf([cell]).filter(({ check }) => !isLint(cell, check));
  const filters = findable(results, cell.id, STANDINGS[standing].word, ...results.map(({ check }) => check.part));
  return markup`<li${ofAgent(cell.framework)}${filters}>${badge(standing)}<a href="#${anchors.cell(cell)}">${cell.id}</a></li>`;
}

/**
 * Everything that is known of one cell, but its lint findings. A browser that runs scripts skips what is in a noscript,
 * which halves the time that a large page takes to open. address.js then parses a cell when it is first asked for.
 */
export function cellDialog(cell: Cell, anchors: Anchors): Markup {
  const slots = slotsOf(cell).sort((a, b) => rank(markOf(a)) - rank(markOf(b)));
  const id = anchors.cell(cell);
  const standing = standingOfCell(cell);
  return markup`<noscript data-cell="${id}"><dialog id="${id}" aria-label="${cellName(cell)}">
<div class="top"><h2>${cellName(cell)} <small>${cell.frameworkVersion}</small></h2>
<button type="button" class="close scripted">Close</button></div>
<div class="body">${answer(cell.subject, cell, standing, `${detailOf([cell])}.`)}
${notesOfCell(cell).map((note) => markup`<p class="note">${prose(note)}</p>`)}
<div class="parts">${slots.map((slot) => part(slot, anchors, slots.length === 1))}</div>
${rerun(cell)}${artifacts(cell)}${facts(cell)}${logs(cell.evidence)}</div></dialog></noscript>\n`;
}

function answer(name: string, { framework }: Cell, standing: Standing, detail?: string): Markup {
  const { mark, claim, meaning } = STANDINGS[standing];
  return markup`<p class="answer ${mark}">May you say that ${name} works${framework && ` in ${framework}`}? <b>${claim}.</b> ${meaning} ${detail && prose(detail)}</p>`;
}

function part(slot: Slot, anchors: Anchors, alone: boolean): Markup {
  const { standing, warned, results } = slot;
  const { cell, check } = results[0];
  const id = anchors.part(results[0]);
  const checks = results.filter(({ check }) => !isLint(cell, check));
  const reason = proofsIn(cell).get(check.part)?.reason;
  const detail = [reason, warned && 'Read its warning first.'].filter(Boolean).join(' ');
  return markup`<details class="part" id="${id}"${(alone || isRed(markOf(slot))) && ' open'}>
<summary><code>${rowName(check.part)}</code>${badge(standing)}${warned && badge('warned')}</summary>
${!alone && answer(check.part === 'cell' ? cell.subject : 'this part', cell, standing, detail)}
<ol class="checks">${checks.map(checkItem)}</ol>${shareButton(id)}</details>\n`;
}

function checkItem(result: Result): Markup {
  const { check } = result;
  const outcome = outcomeOf(check);
  const shown = logs(check.evidence.filter((item) => !isRequest(item)));
  const folded = shown.length > 0 && markup`<details class="more"><summary>Evidence</summary>${shown}</details>`;
  const more = isRemarkable(outcome)
    ? [shown, advice(check)]
    : [outcome === 'skip' && field('What to do', check.hint), folded];
  const message = markup`<p class="message">${prose(check.message)} <small>${check.id}</small></p>`;
  return markup`<li>${sign(outcome, WORDS[outcome])}<div>${message}${conversation(result)}${more}</div></li>`;
}

function facts({ sandbox, durationMs, agentMs, promptChars, installedBy, overrides = [], reused }: Cell): Markup[] {
  const entries = {
    Installed: installedBy && INSTALLERS[installedBy],
    Prompt: promptChars !== undefined && `It adds ${plural(promptChars, 'character')} to the first request`,
    Sandbox: SANDBOXES[sandbox.kind] + (sandbox.networkBlocked ? ', network blocked' : ''),
    Time: duration(durationMs) + (agentMs > 0 ? `, ${duration(agentMs)} of it in the agent` : ''),
    Reused: reused && `From a run on ${reused.ranAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC')}`,
    'Not default': overrides.length > 0 && markup`<span class="message muted">${overrides.join('\n')}</span>`,
  };
  return Object.entries(entries).flatMap(([name, content]) => field(name, content) || []);
}

function artifacts({ artifacts = [] }: Cell): Markup | false {
  const links = artifacts.map(({ label, path }) =>
    ARTIFACT_PATH.test(path) ? markup`<a href="${path}" download>${label}</a> ` : markup`<span>${label}</span> `,
  );
  return field('Files', links.length > 0 && markup`<span class="links">${links}</span>`);
}
