/** How users name a framework: `codex`, `codex@latest`, or the path of a folder, such as `./my-agent`. */

/** A folder holds code that runs outside the sandbox. So only a command line or a program may name one, never a subject's file. */
export const isFolderSpec = (spec: string): boolean => /^(\.\.?([/\\]|$)|[/\\]|[a-z]:[/\\])/i.test(spec);

export const ONLY_BY_FLAG = "A folder's driver runs outside the sandbox, so only --framework may name one.";

/** An `@` in a folder above the agent's own is part of the path. */
export function splitVersion(spec: string): { name: string; version: string | undefined } {
  const from = isFolderSpec(spec) ? Math.max(spec.lastIndexOf('/'), spec.lastIndexOf('\\')) + 2 : 0;
  const at = spec.indexOf('@', from);
  return at < 0 || at === spec.length - 1
    ? { name: spec, version: undefined }
    : { name: spec.slice(0, at), version: spec.slice(at + 1) };
}
