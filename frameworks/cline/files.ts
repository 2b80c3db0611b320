import type { Driver, FileEdit } from '../../src/agents/driver.ts';
import { LabError } from '../../src/contract/errors.ts';
import type { Call, ModelRequest } from '../../src/model/dialect.ts';
import { editPatch, writePatch } from '../codex/patch.ts';

const LONGEST_TEXT = 6000;

/** A model with "gpt" or "codex" in its name is offered this in place of `editor`. */
const takesPatches = ({ tools }: ModelRequest) => tools.some(({ name }) => name === 'apply_patch');
const patch = (input: string) => ({ name: 'apply_patch', args: { input } });

function editor(args: { path: string; new_text: string; old_text?: string; insert_line?: number }): Call {
  // Its refusal would look like a hook's.
  if (Math.max(args.new_text.length, args.old_text?.length ?? 0) > LONGEST_TEXT)
    throw new LabError(`Cline's editor takes at most ${LONGEST_TEXT} characters in a call.`, 'Use a shorter text.');
  return { name: 'editor', args };
}

function edit(change: FileEdit, request: ModelRequest): Call {
  const { path, old, new: text } = change;
  if (takesPatches(request)) return patch(editPatch(change));
  // An empty file has nothing to replace, and an insertion brings its own line end.
  return editor(
    old ? { path, old_text: old, new_text: text } : { path, insert_line: 1, new_text: text.replace(/\n$/, '') },
  );
}

export const files: Driver['files'] = {
  read: (path) => ({ name: 'read_files', args: { files: [{ path }] } }),
  // Only a new file can be written whole.
  write({ path, before, after }, request) {
    if (before !== undefined) return edit({ path, before, after, old: before, new: after }, request);
    return takesPatches(request) ? patch(writePatch({ path, before, after })) : editor({ path, new_text: after });
  },
  edit,
};
