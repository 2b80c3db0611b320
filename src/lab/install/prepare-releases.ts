/** Gets a repository's own servers ready, each in a folder beside the subject's copy. */
import { readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { installedBin } from '../../capability/repository/npm-package.ts';
import { PYTHON_LAUNCHER } from '../../capability/repository/python-project.ts';
import { type NpmRelease, type PythonRelease, RELEASES } from '../../capability/repository/release.ts';
import { partsOf, type Server, type Subject } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import { unreadablePath } from '../../sandbox/host-paths.ts';
import type { PreparedTree } from '../../sandbox/prepared.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { bytesOf, type SourceEntry } from '../../util/content.ts';
import { packageRoot } from '../../util/package.ts';
import { shellQuote } from '../../util/text.ts';
import { FACTS_FILE, type PackOptions, preparePack } from './prepare-pack.ts';
import type { ReleaseFacts, ReleaseProblem } from './release-facts.ts';
import { IN_CHECKOUT, withReleaseCause } from './release-faults.ts';

export interface PreparedReleases {
  review(check: Check): Check;
  unreleased: ReleaseProblem[];
  /** Names the packs. Undefined if one could not be made. */
  digest: string | undefined;
  /** `root` is the subject's copy in that sandbox. */
  stage(sandbox: Sandbox, root: string): Promise<void>;
}

export async function prepareReleases(subject: Subject, options: PackOptions): Promise<PreparedReleases> {
  const servers = partsOf(subject.parts, 'server');
  const releases = servers.flatMap(({ release }) => release ?? []);
  const [facts, packs] = [new Map<string, ReleaseFacts>(), new Map<string, PreparedTree>()];
  for (const release of releases) {
    if (release.kind === 'python') facts.set(release.folder, pythonFacts(release));
    if (release.kind !== 'npm' || facts.has(release.folder)) continue;
    const pack = await preparePack(release, options);
    if ('entries' in pack) packs.set(release.folder, pack);
    facts.set(release.folder, 'entries' in pack ? factsIn(pack.entries) : { problem: pack });
  }
  let unreadable: ReleaseProblem | undefined;
  const factsOf = ({ release, interpreter }: Server): ReleaseFacts =>
    interpreter && unreadable ? { problem: unreadable } : (facts.get(release?.folder ?? '') ?? {});
  return {
    review: (check) => servers.reduce((reviewed, server) => withReleaseCause(reviewed, server, factsOf(server)), check),
    unreleased: servers.flatMap((server) => factsOf(server).problem ?? []),
    digest: releases.some(({ kind, folder }) => kind === 'npm' && !packs.has(folder))
      ? undefined
      : [...packs.values()].map(({ digest }) => digest).join(),
    async stage(sandbox, root) {
      unreadable = await hostProblem(sandbox, subject);
      // Other parts can be tested without it.
      if (unreadable && servers.length === subject.parts.length)
        throw new LabError(unreadable.message, unreadable.hint);
      const dir = posix.join(root, '..', RELEASES);
      for (const [folder, pack] of packs) await sandbox.writeTree(`${dir}/${folder}`, pack.entries);
      for (const release of releases) {
        if (release.kind === 'python') await sandbox.writeTree(`${dir}/${release.folder}`, pythonFiles(release, root));
      }
      const fetched = releases.filter((release): release is NpmRelease => release.kind === 'npm' && 'npx' in release);
      if (fetched.length > 0) await standInForNpx(sandbox, root, fetched);
    },
  };
}

async function hostProblem(sandbox: Sandbox, { hostPaths }: Subject): Promise<ReleaseProblem | undefined> {
  const path = await unreadablePath(sandbox, hostPaths);
  if (!path) return undefined;
  const message = `Runtime missing: the server is started with ${path}, which this sandbox cannot read.`;
  return { cause: 'runtime-missing', message, hint: 'Use `crosslab run --sandbox local`.' };
}

function factsIn(entries: SourceEntry[]): ReleaseFacts {
  const file = entries.find(({ path }) => path === FACTS_FILE);
  return file?.type === 'file' ? JSON.parse(bytesOf(file.data).toString()) : {};
}

function pythonFacts({ entry, source }: PythonRelease): ReleaseFacts {
  if (source !== undefined && entry.includes(':')) return {};
  const message = `Its script is broken: pyproject.toml names ${entry}, and the project has no such module and function.`;
  return {
    problem: { cause: 'server', message, hint: 'Correct it under [project.scripts], as "package.module:function".' },
  };
}

/** A launcher, and the record that an install leaves, from which many servers read their own version. */
function pythonFiles(release: PythonRelease, root: string): SourceEntry[] {
  const { name, version, folder, source } = release;
  const files = {
    [PYTHON_LAUNCHER]: readFileSync(join(packageRoot, 'assets/python-launcher.py')),
    'release.json': JSON.stringify({ ...release, source: posix.join(root, source ?? '') }),
    [`${folder.replaceAll('-', '_')}-0.dist-info/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: ${version}\n`,
  };
  return Object.entries(files).map(([path, data]) => ({ path, type: 'file', data: Buffer.from(data) }));
}

/**
 * Puts an `npx` on the PATH that starts the pack where the real one would fetch the release, so that no manifest is edited.
 * In the package's own folder the real one finds the checkout, as it does for users, so it is left to do that.
 */
async function standInForNpx(sandbox: Sandbox, root: string, releases: NpmRelease[]): Promise<void> {
  const found = await sandbox.run({ argv: ['sh', '-c', 'readlink -f "$(command -v npx)"'] });
  const path = `${sandbox.paths.lab}/bin/npx`;
  if (found.stdout.trim() === path) return;
  const cases = releases.map((release) => {
    const { words = [], fitsCheckout } = release.npx ?? {};
    const program = shellQuote([posix.join(root, '..', RELEASES, release.folder, installedBin(release))]);
    const isCheckout = `[ "$(node -p "require('./package.json').name" 2>/dev/null)" = ${shellQuote([release.own.name])} ]`;
    const start = `{ shift ${words.length}; exec ${program} "$@"; }`;
    return `  ${shellQuote([`${words.join(' ')} `])}*) ${fitsCheckout ? `[ -f package.json ] && ${isCheckout} && echo ${shellQuote([IN_CHECKOUT])} >&2 || ` : ''}${start} ;;`;
  });
  const script = [
    '#!/bin/sh',
    'case "$* " in',
    ...cases,
    'esac',
    `exec ${shellQuote([found.stdout.trim() || 'npx-is-missing'])} "$@"`,
  ];
  await sandbox.remove([path]);
  await sandbox.write(path, `${script.join('\n')}\n`, 0o755);
}
