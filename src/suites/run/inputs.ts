/** What a cell's result depends on. Whole objects are taken, so that a field which is added to one cannot be forgotten. */
import type { Target } from '../../agents/target.ts';
import type { AgentFile, Subject } from '../../capability/subject.ts';
import { hashOf } from '../../util/content.ts';
import { displayPath } from '../../util/paths.ts';
import { digest } from '../../util/text.ts';

function comparable(_: string, value: unknown): unknown {
  if (value instanceof Map || value instanceof Set) return [...value];
  return value instanceof RegExp || typeof value === 'function' ? String(value) : value;
}

function ofFiles(files: AgentFile[] = []) {
  return files.map((file) => ({ ...file, explain: file.explain() }));
}

/** Of what one framework gets. Another's build is no part of it. */
export function digestOfSubject(subject: Subject, leftOut: AgentFile[]): string {
  const files = subject.files.map((entry) => (entry.type === 'file' ? { ...entry, data: hashOf(entry.data) } : entry));
  const otherFiles = subject.otherFiles?.map(({ path }) => path);
  const whole = { ...subject, files, builds: undefined, otherFiles };
  return digest(JSON.stringify([whole, ofFiles(leftOut), displayPath(subject.root)], comparable));
}

export function digestOfTarget({ label, framework, agent }: Target): string {
  return digest(JSON.stringify([label, framework, agent?.pin.content, agent?.driver, agent?.caveat], comparable));
}
