/** Readers for the ways in which agents list skills and subagents. Drivers share them. */
import type { ModelRequest } from '../model/dialect.ts';
import type { Listed } from './driver.ts';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'", '#x27': "'" };

/** What the agent supplied, tool results aside. */
export function promptText({ supplied }: ModelRequest): string {
  return supplied.flatMap(({ role, text }) => (role === 'tool' ? [] : [text])).join('\n');
}

export function toolDescription({ tools }: ModelRequest, name: string): string {
  return tools.find((tool) => tool.name === name)?.description ?? '';
}

/** The text after the first match of `start`, up to the next match of `end`. */
export function section(text: string, start: RegExp, end: RegExp): string {
  const found = start.exec(text);
  return found ? (text.slice(found.index + found[0].length).split(end, 1)[0] ?? '') : '';
}

function unescapeXml(text: string): string {
  return text.replace(/&(#?\w+);/g, (whole, name: string) => ENTITIES[name] ?? whole);
}

/** `<skill><name>…</name><description>…</description><location>…</location></skill>` */
export function taggedList(text: string, tag: string): Listed[] {
  return [...text.matchAll(new RegExp(`<${tag}>\\s*(<name>.*?)</${tag}>`, 'gs'))].map(([, entry = '']) => {
    const field = (name: string) => {
      const value = new RegExp(`<${name}>(.*)</${name}>`, 's').exec(entry)?.[1];
      return value && unescapeXml(value.trim());
    };
    const location = field('location');
    return {
      name: field('name') ?? '',
      description: field('description'),
      path: location?.startsWith('/') ? location : undefined,
      builtIn: /^(<built-in>|builtin|bundled)$|\/node_modules\/.*\/builtin\//.test(location ?? ''),
    };
  });
}

/** `- name: description`, where a description may run over several lines or be left out. */
export function bulletList(text: string): Listed[] {
  const bullets = text.split(/^- /m).slice(1);
  return bullets.map((bullet, index) => {
    const [, name = '', description] = /^(.*?)(?::\s(.*)|:?\n.*|)$/s.exec(bullet) ?? [];
    // A list inside a description looks like more entries, so each description runs on into what follows it.
    const following = bullets.slice(index + 1, index + 20).map((next) => `- ${next}`);
    return { name, description: description && [description, ...following].join('') };
  });
}
