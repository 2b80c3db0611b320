/** The input of Codex's `apply_patch`. It works on whole lines, so a file that it writes always ends with a line end. */
import type { FileChange, FileEdit } from '../../src/agents/driver.ts';

const patch = (...lines: string[]) => ['*** Begin Patch', ...lines, '*** End Patch', ''].join('\n');

function marked(mark: '+' | '-', text: string): string[] {
  return text === ''
    ? []
    : text
        .replace(/\r?\n$/, '')
        .split(/\r?\n/)
        .map((line) => mark + line);
}

export function writePatch({ path, after }: FileChange): string {
  return patch(`*** Add File: ${path}`, ...marked('+', after));
}

/** One hunk, of the lines that the edit touches. */
export function editPatch({ path, before, after, old }: FileEdit): string {
  const at = before.indexOf(old);
  const start = before.slice(0, at).lastIndexOf('\n') + 1;
  const end = before.indexOf('\n', at + old.length) + 1 || before.length;
  const replacement = after.slice(start, after.length - (before.length - end));
  return patch(`*** Update File: ${path}`, '@@', ...marked('-', before.slice(start, end)), ...marked('+', replacement));
}
