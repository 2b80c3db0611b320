import { asRecord } from '../../util/json.ts';
import { asText, lineAt, readDocument } from '../document.ts';
import { isPlainName } from '../parts/prompts.ts';
import { skillsBelow } from '../parts/skills.ts';
import type { Hook } from '../subject.ts';
import { inside, type Tree } from '../tree.ts';
import type { Layout } from './layout.ts';

const PLUGIN_API = '@opencode-ai/plugin';

/** A hook, as a key of the object that a plugin returns. */
const HOOK_KEY =
  /["']((?:chat|tool|shell|command|permission|experimental)\.[a-z.]+)["']\s*[:(]|(?<![\w.])(?:(event|config)\s*:\s*(?:async\b|function\b|\([^()]*\)\s*=>)|async (event|config)\s*\()/g;
/** Events on OpenCode's bus look like the names of hooks, and are sought by `case` and `===`. */
const NO_HOOK = /^(permission\.(asked|replied|updated)|command\.executed)$/;

export function hooksInScript(tree: Tree, file: string): Hook[] {
  const source = tree.text(file);
  const found = [...source.matchAll(HOOK_KEY)].flatMap(({ 1: quoted, 2: bare, 3: method, index }) => {
    const event = quoted ?? bare ?? method ?? '';
    const isComment = /^\s*(\/\/|\/?\*)/.test(source.slice(source.lastIndexOf('\n', index) + 1, index));
    return NO_HOOK.test(event) || isComment ? [] : [[event, index] as const];
  });
  return [...new Map(found)].map(([event, index]) => ({
    kind: 'hook',
    id: `hook:${event}`,
    file,
    line: lineAt(source, index),
    formats: [],
    event,
    matcher: undefined,
    handler: { type: 'function' },
    path: [],
  }));
}

/** The plugin is a script, so what it brings is read from its text: it includes `skills/` if it mentions skills. Only the first script counts. */
export const opencodePlugin: Layout = ({ tree, name }) => {
  const { fields = {} } = readDocument(tree, 'package.json') ?? {};
  const main = inside('', asText(fields.main) ?? '') ?? '';
  const usesApi = [fields.dependencies, fields.peerDependencies, fields.devDependencies].some(
    (dependencies) => PLUGIN_API in asRecord(dependencies),
  );
  const local = ['.opencode/plugins', '.opencode/plugin'].flatMap((dir) => tree.list(dir));
  const [file] = [...new Set([...(usesApi || main.startsWith('.opencode/') ? [main] : []), ...local])].filter(
    (path) => /\.[cm]?[jt]s$/.test(path) && tree.isFile(path),
  );
  if (!file) return undefined;
  const packageName = asText(fields.name)?.replace(/^@[^/]*\//, '');
  return {
    manifest: { format: 'opencode-plugin', name: isPlainName(packageName) ? packageName : name, file },
    parts: [
      ...(tree.bytes(file).includes('skills') ? skillsBelow(tree, 'skills', name) : []),
      ...hooksInScript(tree, file),
    ],
  };
};
