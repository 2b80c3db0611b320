import { parseEnv } from 'node:util';
import { bytesOf, type SourceEntry } from '../util/content.ts';
import { inFields, inVariables, secretsOf } from '../util/secrets.ts';
import { decode } from '../util/text.ts';
import { envFilesLeftOut, isEnvFile } from './ignored/env-files.ts';
import { partsOf, type Subject } from './subject.ts';

const NOT_PRIVATE = /(^|\/)node_modules\/|\.(example|sample|template|dist)$/;
/** Words, a number, a host or an address: what a `.env` file holds beside its secrets. */
const SETTING =
  /^([A-Z]?[a-z]{1,15}([ _-][A-Z]?[a-z]{1,15})*|[\d.]+|[a-z\d-]+(\.[a-z\d-]+)+(:\d+)?|https?:\/\/[\w.:-]+(\/[a-z\d]{0,10})*)$/;

/** The values in a subject that no report may show. */
export function secretsIn(subject: Pick<Subject, 'files' | 'parts'> & Partial<Subject>): string[] {
  const { root, files, parts, config } = subject;
  // A part's name is no secret, and reports tell parts apart by it.
  const names = parts.map(({ id }) => id).join();
  return [
    ...partsOf(parts, 'server').flatMap(secretsOf),
    ...inFields([config?.env, config?.userConfig, config?.calls.map(({ args: { key: _, ...args } }) => args)]),
    ...inEnvFiles(files, root),
  ].filter((secret) => !names.includes(secret));
}

/** With `root`, the folder that the files were read from, also in those that were left out of them. */
export function inEnvFiles(files: SourceEntry[], root?: string): string[] {
  return [...files, ...(root ? envFilesLeftOut(root, files) : [])].flatMap((entry) => {
    if (entry.type !== 'file' || !isEnvFile(entry.path) || NOT_PRIVATE.test(entry.path)) return [];
    const env = parseEnv(decode(bytesOf(entry.data))) as Record<string, string>;
    return [...inFields(env), ...inVariables(env).filter((value) => !SETTING.test(value))];
  });
}
