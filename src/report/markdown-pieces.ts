import { oneLine } from '../util/printable.ts';
import { clip } from '../util/text.ts';
import type { AgentResult } from './agents.ts';
import { capped } from './findings.ts';
import type { Mark } from './outcome.ts';
import { explained, STANDINGS, type Standing } from './standing.ts';

const LONGEST_LINE = 600;

export const SIGNS: Record<Mark, string> = {
  error: '❓',
  fail: '❌',
  warn: '⚠️',
  expected: '🚧',
  pass: '✅',
  skip: '⏭️',
  partly: '🌗',
  loads: '🔵',
  'files-only': '📄',
  unsupported: '➖',
  untested: '🔸',
  checked: 'ℹ️',
  none: '·',
};

/** Users' text on one line, in which nothing becomes markup, a link, a mention or an emoji. */
export function literal(text: string): string {
  return oneLine(clip(text, LONGEST_LINE))
    .replace(/[\\`*_[\]<>&|~#$]|^[-+=]|(?<=^\d+)[.)](?!\S)|(?<=www)\.|:(?=\/\/|[\w+-]+:)/gi, '\\$&')
    .replace(/[@#](?=\w)/g, '$&&#8288;');
}

export function fenced(text: string, language = 'text'): string {
  const longest = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function table(header: string[], rows: string[][], limit = Infinity): string {
  const line = (texts: string[]) => `| ${texts.join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...capped(rows.map(line), limit, 'row')].join('\n');
}

export function standingText(standing: Standing): string {
  const { mark, word } = STANDINGS[standing];
  return `${SIGNS[mark]} ${word}`;
}

export function agentTable(agents: AgentResult[]): string {
  const rows = agents.map(({ framework, version, standing, detail }) => [
    literal(framework),
    literal(version),
    standingText(standing),
    detail,
  ]);
  return table(['Agent', 'Version', 'Result', 'Detail'], rows);
}

export function legend(standings: Standing[]): string {
  return explained(standings)
    .map((standing) => `- ${standingText(standing)}: ${STANDINGS[standing].meaning}`)
    .join('\n');
}
