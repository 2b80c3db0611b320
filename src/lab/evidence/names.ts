/** Finds a subject's parts among the names that an agent gave them. */

import type { Listed } from '../../agents/driver.ts';
import type { OfferedTool } from '../../model/dialect.ts';

/**
 * Text with all but letters and digits dropped, so that escaping, wrapping and renaming do not hide it. NUL stays: it is
 * what UTF-16 turns into when an agent reads it as UTF-8.
 */
export function normalize(text: string, gap = ''): string {
  return text
    .replace(/\\+(?:[nrt]|u00[01][1-9a-f])|&#?\w+;/g, gap)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\0]+/gu, gap);
}

export interface Wanted {
  names: (string | undefined)[];
  description?: string | undefined;
  /** Its file, relative to the folder of its kind, such as `pdf/SKILL.md`. */
  path?: string | undefined;
}

/** The entries that bear one of the names, with or without a plugin's prefix, likeliest first. */
export function namesakes(listed: Listed[], wanted: Wanted): Listed[] {
  const names = new Set(wanted.names.flatMap((name) => (name ? [name.toLowerCase()] : [])));
  // Agents write a dash for each character that they do not allow in a name.
  const dashed = new Set([...names].map((name) => name.replace(/[^\w-]/g, '-')));
  const opening = normalize(wanted.description ?? '').slice(0, 60);
  const score = ({ name, description, builtIn }: Listed) =>
    Number(Boolean(opening) && normalize(description?.slice(0, 400) ?? '').startsWith(opening)) * 4 +
    Number(!builtIn) * 2 +
    Number(name.includes(':'));
  return listed
    .filter(({ name, path }) => {
      const lower = name.toLowerCase();
      const bare = [lower, lower.replace(/^[^:]*:/, ''), lower.replace(/^.*:/, '')];
      return (
        bare.some((it) => names.has(it) || dashed.has(it)) ||
        (wanted.path !== undefined && path?.endsWith(`/${wanted.path}`))
      );
    })
    .sort((a, b) => score(b) - score(a));
}

export interface WantedTool {
  server?: string | undefined;
  name: string;
  description?: string | undefined;
}

/** Whether `full` is `wanted` behind an agent's prefix. Where `wanted` starts with its server, no other words may come first. */
function isNamed(full: string, wanted: string, hasServer: boolean): boolean {
  const whole = normalize(full);
  if (!whole.endsWith(wanted)) return false;
  const prefix = whole.slice(0, whole.length - wanted.length);
  const words = full.split(/[^\p{L}\p{N}]+/u);
  const endsAtWord = words.some((_, count) => normalize(words.slice(0, count).join('')) === prefix);
  return (endsAtWord || wanted === '') && (!hasServer || /^(mcp(plugin.*)?)?$/.test(prefix));
}

/** How sure it is that `offer` is `tool` after an agent has prefixed, escaped, cut or hashed its name. 0: it is not. */
function likeness(tool: WantedTool, offer: OfferedTool, described: boolean): number {
  const full = `${offer.namespace ?? ''}_${offer.name}`;
  const [name, offered, server] = [normalize(tool.name), normalize(full), normalize(tool.server ?? '')];
  const ascii = (server + name).replace(/\W/g, '');
  const bonus = described ? 0.5 : 0;
  if (offer.name === tool.name && !offer.namespace) return (described || !tool.description ? 4 : 0) + bonus;
  const names = (text: string, wanted: string) => isNamed(text, wanted, tool.server !== undefined);
  if (names(full, server + name)) return (full.endsWith(tool.name) ? 6 : 5) + bonus;
  if (described && ascii && ascii !== server + name && names(full, ascii)) return 2;
  const unhashed = full.replace(/_(?=[a-z]*\d)[0-9a-z]{7,12}$|_[a-f]{7,12}$/, '');
  if (names(unhashed, server + name)) return 3 + bonus;
  // A plugin's name may come first, with nothing to mark it as one.
  if (unhashed !== full && (described || !tool.description) && isNamed(unhashed, server + name, false)) return 2;
  const wasCut = offer.name.length >= 55;
  const kept = offered.includes((server + name).slice(0, 20)) || offered.endsWith(name.slice(-20));
  return wasCut && kept && (described || !tool.description) ? 1 + bonus : 0;
}

/** Pairs each tool with at most one offer, and each offer with at most one tool. */
export function matchTools<Tool extends WantedTool>(tools: Tool[], offers: OfferedTool[]): Map<Tool, OfferedTool> {
  const texts = offers.map(({ description = '' }) => normalize(description.slice(0, 1000)));
  const pairs = tools.flatMap((tool) => {
    const opening = normalize(tool.description ?? '').slice(0, 80);
    return offers.flatMap((offer, index) => {
      const score = likeness(tool, offer, opening !== '' && Boolean(texts[index]?.includes(opening)));
      return score >= 1 ? [{ tool, offer, score }] : [];
    });
  });
  const matched = new Map<Tool, OfferedTool>();
  const taken = new Set<OfferedTool>();
  for (const { tool, offer } of pairs.sort((a, b) => b.score - a.score)) {
    if (matched.has(tool) || taken.has(offer)) continue;
    matched.set(tool, offer);
    taken.add(offer);
  }
  return matched;
}

/** Splits `server/name`. */
export function toolNamed(text: string): { server: string | undefined; name: string } {
  const at = text.indexOf('/');
  return at < 0 ? { server: undefined, name: text } : { server: text.slice(0, at), name: text.slice(at + 1) };
}

/** A bare name is tried with each installed server's, or else the skill "plan" would match a built-in `update_plan`. */
export function candidateTools(name: string, servers: { name: string }[], isTool: boolean): WantedTool[] {
  const tool = toolNamed(name);
  if (tool.server || (isTool && servers.length === 0)) return [tool];
  return servers.map((server) => ({ server: server.name, name }));
}
