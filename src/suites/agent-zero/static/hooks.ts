import { distance } from 'fastest-levenshtein';
import { lineOf } from '../python/parser.ts';
import { type Hosted, nearestNames, type StaticFinding, type StaticRule } from './finding.ts';
import type { Source } from './source.ts';

export const HOOKS_FILE = 'hooks.py';
const HOOK_LIKE = /^(on|pre|post|before|after)_|^((un)?install|enable|disable|(de)?activate|setup|teardown)$/;

export const hooks: StaticRule<Hosted> = {
  id: 'hooks',
  holds: `${HOOKS_FILE} has no hook that the host never calls.`,
  find({ source, host, files }) {
    if (!files.has(HOOKS_FILE)) return [];
    const real = [...host.hooks];
    const used = namesInUse(source);
    return source
      .python(HOOKS_FILE)
      .functions.filter(({ parent, name }) => parent.kind === 'module' && !name.startsWith('_'))
      .filter(({ name }) => !host.hooks.has(name) && !used.has(name))
      .filter(({ name }) => HOOK_LIKE.test(name) || real.some((hook) => distance(hook, name.toLowerCase()) <= 2))
      .map(
        ({ name, node }): StaticFinding => ({
          status: 'fail',
          cause: 'hooks.dead',
          file: HOOKS_FILE,
          line: lineOf(node),
          message: `${name}() looks like a hook, but neither the host nor the plugin calls it.`,
          hint: `${nearestNames(name, real)}The host calls: ${real.sort().join(', ')}.`,
        }),
      );
  },
};

/** The functions of the hooks file that the plugin refers to by itself. */
function namesInUse(source: Source): Set<string> {
  const inside = source.python(HOOKS_FILE).references.map(({ names }) => names[0]);
  const outside = source.modules(/hook/).flatMap(([path, { references, imports }]) => {
    const passed = [...source.text(path).matchAll(/\bcall_plugin_hook\([^,()]*,\s*["'](\w+)/g)];
    return [
      ...passed.map(([, name]) => name),
      ...imports.map(({ module, member }) => (module.at(-1) === 'hooks' ? member : undefined)),
      ...references.map(({ names: [first = '', next], scope }) =>
        scope.importOf(first)?.at(-1) === 'hooks' ? next : undefined,
      ),
    ];
  });
  return new Set([...inside, ...outside].filter((name) => name !== undefined));
}
