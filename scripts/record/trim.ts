// An agent's prompts are its maker's, and are left out of a recording. What stays is the structure,
// the fixture's own words, and the few lines, such as a listing's heading, without which a driver would read it otherwise.
import type { Subject } from '../../src/capability/subject.ts';
import { isRecord } from '../../src/util/json.ts';

const DROPPED_KEYS = /metadata|cache_key|cache_control|safety_identifier|Signature/;
const TOOL_LISTS = /^(tools|functionDeclarations)$/;
/** Roles, names, ids and paths. */
const NO_PROSE = /^[\w./:-]{0,80}$/;

/** A line of prose, or a tool, that may be left out. */
type Unit = string;

function rewrite(value: unknown, keeps: (unit: Unit) => boolean, key = ''): unknown {
  if (typeof value === 'string') {
    const lines = value.split('\n').filter((line) => !line || keeps(line));
    return NO_PROSE.test(value) ? value : lines.join('\n').replace(/\n{3,}/g, '\n\n');
  }
  if (Array.isArray(value)) {
    const nameOf = (tool: { name?: string; function?: { name: string } }) => tool.name ?? tool.function?.name;
    const kept = TOOL_LISTS.test(key) ? value.filter((tool) => !nameOf(tool) || keeps(`tool ${nameOf(tool)}`)) : value;
    return kept.map((item) => rewrite(item, keeps));
  }
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([name]) => !DROPPED_KEYS.test(name));
  return Object.fromEntries(entries.map(([name, inner]) => [name, rewrite(inner, keeps, name)]));
}

function withOnly<Recording>(recording: Recording, keeps: (unit: Unit) => boolean): Recording {
  return JSON.parse(JSON.stringify(recording, (name, it) => (name === 'sent' ? rewrite(it, keeps) : it)));
}

/** Leaves out all that it can while `isSame` still holds, by halving. */
export async function trim<Recording>(
  recording: Recording,
  subject: Subject,
  isSame: (candidate: Recording) => Promise<boolean>,
): Promise<Recording> {
  const sources = subject.files.flatMap((entry) => (entry.type === 'file' ? entry.data.toString() : [])).join('\n');
  const phrases = sources.match(/[A-Za-z][\w ,]{20,40}/g) ?? [];
  const isOurs = (unit: Unit) => /crosslab|Show what you can do/.test(unit) || phrases.some((it) => unit.includes(it));
  const kept = new Set<Unit>();
  withOnly(recording, (unit) => Boolean(kept.add(unit)));

  async function tryWithout(units: Unit[]): Promise<void> {
    for (const unit of units) kept.delete(unit);
    if (await isSame(withOnly(recording, (unit) => kept.has(unit)))) return;
    for (const unit of units) kept.add(unit);
    if (units.length === 1) return;
    await tryWithout(units.slice(0, units.length >> 1));
    await tryWithout(units.slice(units.length >> 1));
  }
  await tryWithout([...kept].filter((unit) => !isOurs(unit)));
  return withOnly(recording, (unit) => kept.has(unit));
}
