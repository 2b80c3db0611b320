/** The top of the page: the verdict, a line for each agent, and the filters. */

import type { Report } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';
import { duration, listOf, plural } from '../../util/text.ts';
import type { AgentResult } from '../agents.ts';
import { tallyOfChanges } from '../compare/wording.ts';
import { showsCompatibility } from '../compatibility.ts';
import type { ReportFinding } from '../findings.ts';
import { plannedIn } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { filesSetAside } from '../proof.ts';
import type { Standing } from '../standing.ts';
import { shardNote, verdictOf } from '../verdict.ts';
import { SECTIONS } from './findings.ts';
import { agentKey, badge, ofAgent } from './pieces.ts';

export function subjectsOf(report: Report): string {
  return listOf(unique(plannedIn(report).map(({ subject }) => subject)), 2);
}

export function header(report: Report, agents: AgentResult[], findings: ReportFinding[]): Markup {
  const { outcome, word } = verdictOf(report);
  const started = report.startedAt.replace(/T(\d\d:\d\d).*Z$/, ' $1 UTC');
  const first = SECTIONS.slice(0, 3).find(({ kind }) => findings.some((finding) => finding.kind === kind));
  const lines = agents.map(
    ({ framework, version, standing, detail }) =>
      markup`<li${ofAgent(framework)}><span><b>${framework}</b> <small>${version}</small></span>${badge(standing)}<span class="detail">${detail}</span></li>`,
  );
  return markup`<header>
<p class="masthead"><b>crosslab</b> <span>${report.version} · ${started} · ${duration(report.durationMs)}</span>
<button type="button" id="theme" class="scripted">Dark</button></p>
<h1 class="${outcome}"><em>${word}</em> ${subjectsOf(report)}</h1>
<p id="claim">${report.comparison && `Against the baseline: ${tallyOfChanges(report.comparison)}. `}${claim(report, agents)} ${first && markup`<a href="#${first.id}">See ${first.title.toLowerCase()}</a>`}</p>
${report.problems.map((problem) => markup`<p class="note problem error">${problem}</p>`)}
${lines.length > 0 && markup`<ul id="agents" class="card" aria-label="The result in each agent">${lines}</ul>`}</header>`;
}

function claim(report: Report, agents: AgentResult[]): string | undefined {
  if (!showsCompatibility(report)) return shardNote(report);
  const where = (...wanted: Standing[]) =>
    listOf(agents.flatMap(({ framework, standing }) => (wanted.includes(standing) ? framework : [])));
  const [broken, proven] = [where('broken', 'expected'), where('works')];
  const leftOut = report.cells.flatMap(({ subject, framework }) => (framework ? [] : subject));
  const files = filesSetAside(report.cells);
  const sentences = [
    broken && `Something is broken in ${broken}.`,
    proven ? `Every part is proven to work in ${proven}.` : 'In no agent is every part proven to work.',
    leftOut.length > 0 && `That leaves out ${listOf(leftOut)}, of which nothing could be tested.`,
    files > 0 && `${plural(files, 'other file')} for agents ${files > 1 ? 'were' : 'was'} not tested.`,
  ];
  return sentences.filter(Boolean).join(' ');
}

export function filters(agents: AgentResult[]): Markup {
  const options = agents.map(({ framework }) => markup`<option value="${agentKey(framework)}">${framework}</option>`);
  return markup`<search class="scripted">
<input type="search" id="words" autocomplete="off" aria-label="Filter by words" placeholder="Filter by part, file or words  ( / )">
<select id="agent" autocomplete="off" aria-label="Agent"${agents.length < 2 && ' hidden'}><option value="">All agents</option>${options}</select>
<select id="level" autocomplete="off" aria-label="Show"><option value="">All results</option>
<option value="1">Failures and warnings</option><option value="2">Failures only</option></select>
<p id="shown" role="status"></p></search>`;
}
