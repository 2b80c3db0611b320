import { asRecord, isRecord } from '../../util/json.ts';
import { asText, type Document, type Path, readDocument, valueAt } from '../document.ts';
import { readMarkdown } from '../markdown.ts';
import type { Hook, Skill, Subagent } from '../subject.ts';
import type { Tree } from '../tree.ts';

export function hooksInFile(tree: Tree, file: string): Hook[] {
  const document = readDocument(tree, file);
  return document ? hooksAt(document, []) : [];
}

/** `at` holds a map of events, with or without a `hooks` key around it. */
export function hooksAt(document: Document, at: Path): Hook[] {
  const base = isRecord(valueAt(document, [...at, 'hooks'])) ? [...at, 'hooks'] : at;
  return Object.entries(asRecord(valueAt(document, base))).flatMap(([event, groups]) =>
    (Array.isArray(groups) ? groups : []).flatMap((group: unknown, index) => {
      const { hooks, matcher } = asRecord(group);
      const groupPath = [...base, event, index];
      const paths = Array.isArray(hooks) ? hooks.map((_, each) => [...groupPath, 'hooks', each]) : [groupPath];
      return paths.flatMap((path): Hook[] => {
        const written = asRecord(valueAt(document, path));
        // Some agents take a command for each shell.
        const handler = typeof written.bash === 'string' ? { ...written, command: written.bash } : written;
        if (!('type' in handler || 'command' in handler)) return [];
        const place = { file: document.file, line: document.lineOf(...path), path };
        return [{ kind: 'hook', id: `hook:${event}`, ...place, formats: [], event, matcher: asText(matcher), handler }];
      });
    }),
  );
}

/** The hooks in the frontmatter of a skill or a subagent. They go wherever it goes. */
export function hooksOf(tree: Tree, { id, file, formats }: Skill | Subagent): Hook[] {
  if (!tree.bytes(file).includes('hooks:')) return [];
  return hooksAt(readMarkdown(tree, file), ['hooks']).map((hook) => ({ ...hook, formats: [...formats], owner: id }));
}
