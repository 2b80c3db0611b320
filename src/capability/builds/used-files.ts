import { join } from 'node:path';
import { partsOf, type Subject } from '../subject.ts';

/** The absolute paths of the files that a subject's parts and manifests come from. */
export function filesUsedBy({ root, parts, manifests }: Pick<Subject, 'root' | 'parts' | 'manifests'>): string[] {
  const files = [
    ...parts.flatMap((part) => [part, ...(part.kind === 'instructions' ? part.imports : [])]),
    ...manifests,
  ];
  const packages = partsOf(parts, 'server').flatMap(({ release }) =>
    release?.kind === 'npm' ? join(release.root, release.own.dir, 'package.json') : [],
  );
  return [...files.flatMap(({ file }) => (file ? join(root, file) : [])), ...packages];
}
