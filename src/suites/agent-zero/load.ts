import { basename, dirname } from 'node:path';
import { readConfig } from '../../capability/config.ts';
import { type ExpectedFailure, namesAny } from '../../contract/case.ts';
import { readPluginFiles } from './files.ts';
import { readManifest } from './manifest.ts';
import { isHostSource } from './plugin.ts';
import type { PythonParser } from './python/parser.ts';
import type { PluginSource } from './static/finding.ts';
import { Source } from './static/source.ts';

/** Reads a plugin's files, and runs none of them. */
export async function loadPlugin(dir: string, repository: string, parser: PythonParser): Promise<PluginSource> {
  const files = await readPluginFiles(dir, repository);
  const manifest = readManifest(files, dir);
  const read = (path: string) => files.get(path) as Buffer;
  const isBuiltIn = basename(dirname(dir)) === 'plugins' && isHostSource(dirname(dirname(dir)));
  const prefix = [...(isBuiltIn ? [] : ['usr']), 'plugins', manifest.name];
  const source = new Source([...files.keys()], read, parser, prefix);
  return { dir, files, manifest, source };
}

/** The entries of the repository's `crosslab.yaml` that name one of these checks. */
export async function expectedFailures(repository: string, checks: string[]): Promise<ExpectedFailure[]> {
  const config = await readConfig(repository);
  return config.expectedFailures.filter(({ check }) => namesAny(check, checks));
}
