import { distance } from 'fastest-levenshtein';
import type { PluginFiles } from '../files.ts';
import type { Manifest } from '../manifest.ts';
import type { Host } from './host.ts';
import type { Modules } from './modules.ts';
import type { Source } from './source.ts';

export interface PluginSource {
  dir: string;
  files: PluginFiles;
  manifest: Manifest;
  source: Source;
}

/** A plugin, and the host that it is judged against. */
export interface Hosted extends PluginSource {
  host: Host;
  modules: Modules;
}

export interface StaticFinding {
  status: 'fail' | 'warn' | 'error';
  cause: string;
  /** Inside the plugin. */
  file: string;
  line: number;
  message: string;
  hint: string;
}

export interface StaticRule<Input> {
  id: string;
  /** What holds when there is no finding. */
  holds: string;
  find(input: Input): StaticFinding[];
}

/** `Nearest: a, b, c. `, or nothing. Made to stand in front of the rest of a hint. */
export function nearestNames(word: string, candidates: Iterable<string>): string {
  const typed = word.toLowerCase();
  const names = [...new Set(candidates)]
    .map((name) => {
      const other = name.toLowerCase();
      const isPart = Math.min(typed.length, other.length) > 3 && (typed.includes(other) || other.includes(typed));
      return { name, score: distance(typed, other) / Math.max(typed.length, other.length) / (isPart ? 2 : 1) };
    })
    .filter(({ score }) => score <= 0.5)
    .sort((a, b) => a.score - b.score)
    .slice(0, 3);
  return names.length > 0 ? `Nearest: ${names.map(({ name }) => name).join(', ')}. ` : '';
}
