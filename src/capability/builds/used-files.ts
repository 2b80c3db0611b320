import { join } from 'node:path';
import type { Subject } from '../subject.ts';

/** The absolute paths of the files that a subject's parts and manifests come from. */
export function filesUsedBy({ root, parts, manifests }: Pick<Subject, 'root' | 'parts' | 'manifests'>): string[] {
  return [
    ...parts.flatMap((part) => [part, ...(part.kind === 'instructions' ? part.imports : [])]),
    ...manifests,
  ].flatMap(({ file }) => (file ? join(root, file) : []));
}
