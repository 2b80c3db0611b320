import { REPORT_SCHEMA } from '../contract/formats.ts';
import type { Report } from '../contract/report.ts';
import { splitVersion } from '../util/framework-spec.ts';
import { groupBy, unique } from '../util/lists.ts';
import { oneLine } from '../util/printable.ts';
import { listOf, plural } from '../util/text.ts';
import { type AgentResult, agentsOf, standingOfCell } from './agents.ts';
import { showsCompatibility } from './compatibility.ts';
import { markup } from './markup.ts';
import { combined, STANDINGS, type Standing } from './standing.ts';

const COLORS = {
  label: '#3d434c',
  all: '#19753e',
  some: '#1d56c4',
  mixed: '#a8500c',
  broken: '#c02a30',
  unknown: '#666b73',
};
const CHARACTER_WIDTH = 6.2;
const PADDING = 7;

/** An SVG that loads nothing. It counts the agents in which every part works, and its title names their versions. */
export function renderBadge(report: Report): string | undefined {
  if (!showsCompatibility(report)) return undefined;
  const agents = agentsOf(report).filter(({ standing, noAgentRan }) => !noAgentRan || standing === 'error');
  // A subject with no part to test has a cell in no framework. It is part of what the badge speaks for.
  const untested = report.cells.filter(({ framework }) => !framework).map(standingOfCell);
  const [text, color] = report.problems.length > 0 ? ['incomplete', COLORS.unknown] : message(agents, untested);
  const subjects = listOf(unique(report.cells.flatMap(({ subject, framework }) => (framework ? subject : []))));
  const each = agents.map(
    ({ framework, version, standing }) => `${framework} ${version}: ${STANDINGS[standing].word}.`,
  );
  const title = oneLine([`${subjects}: ${text}.`, ...each].join(' '));
  const [left, right] = [widthOf('crosslab'), widthOf(text)];
  return markup`<!-- ${REPORT_SCHEMA} -->
<svg xmlns="http://www.w3.org/2000/svg" width="${left + right}" height="20" role="img">
<title>${title}</title>
<clipPath id="round"><rect width="${left + right}" height="20" rx="3"/></clipPath>
<g clip-path="url(#round)"><rect width="${left}" height="20" fill="${COLORS.label}"/><rect x="${left}" width="${right}" height="20" fill="${color}"/></g>
<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">
<text x="${PADDING}" y="14" textLength="${left - 2 * PADDING}" lengthAdjust="spacingAndGlyphs">crosslab</text>
<text x="${left + PADDING}" y="14" textLength="${right - 2 * PADDING}" lengthAdjust="spacingAndGlyphs">${text}</text>
</g></svg>\n`.source;
}

function widthOf(text: string): number {
  return Math.round(text.length * CHARACTER_WIDTH) + 2 * PADDING;
}

function message(agents: AgentResult[], inEach: Standing[]): [text: string, color: string] {
  // Several versions of one agent count once, and as working only if all do.
  const standings = groupBy(agents, ({ framework }) => splitVersion(framework).name).map((versions) =>
    combined([...versions.map(({ standing }) => standing), ...inEach]),
  );
  const count = (...wanted: Standing[]) => standings.filter((standing) => wanted.includes(standing)).length;
  const share = (part: number) => `in ${part} of ${plural(standings.length, 'agent')}`;
  const [works, broken, partly] = [count('works'), count('broken', 'expected'), count('partly')];
  if (works > 0 && broken > 0) return [`works ${share(works)}, broken in ${broken}`, COLORS.mixed];
  if (works > 0) return [`works ${share(works)}`, works === standings.length ? COLORS.all : COLORS.some];
  if (broken > 0) return [`broken ${share(broken)}`, COLORS.broken];
  return partly > 0 ? [`partly proven ${share(partly)}`, COLORS.some] : ['not proven', COLORS.unknown];
}
