import { type Import, isOptional } from '../python/module.ts';
import { canonical, importNames, packagesIn } from '../python/packages.ts';
import { partsOf, stringOf } from '../python/parser.ts';
import { isStandardLibrary } from '../python/stdlib.ts';
import { type Hosted, nearestNames, type StaticFinding, type StaticRule } from './finding.ts';
import { HOOKS_FILE } from './hooks.ts';
import { isScript } from './points.ts';
import type { Source } from './source.ts';

export const dependencies: StaticRule<Hosted> = {
  id: 'dependencies',
  holds: 'Every package that the plugin imports comes with the host or is declared.',
  find(plugin) {
    const { source, host, modules } = plugin;
    const declared = importNames(declaredPackages(source));
    const local = localNames(source);
    const isThere = memoized(
      (name) => isStandardLibrary(name) || modules.has([name]) || declared.has(canonical(name)) || host.provides(name),
    );
    return source.modules().flatMap(([file, { imports }]) => {
      const missing = imports.filter(({ module: [name], typingOnly }) => name && !typingOnly && !isThere(name));
      // One finding a package and file, for an import that is not guarded if there is one.
      const ordered = missing.toReversed().sort((a, b) => Number(isOptional(b)) - Number(isOptional(a)));
      return [...new Map(ordered.map((found) => [found.module[0] ?? '', found]))]
        .filter(([name]) => !local(file).has(name))
        .map(([, found]) => undeclared(file, found, plugin, declared));
    });
  },
};

/** The packages in the plugin's `requirements.txt`, and in a literal `REQUIRED_PACKAGES` of its hooks file. */
export function declaredPackages(source: Source): string[] {
  const listed = source.paths.includes(HOOKS_FILE)
    ? source
        .python(HOOKS_FILE)
        .root.descendantsOfType('assignment')
        .filter((node) => node.childForFieldName('left')?.text === 'REQUIRED_PACKAGES')
        .flatMap((node) => partsOf(node.childForFieldName('right')).flatMap((item) => stringOf(item) ?? []))
    : [];
  return [...source.matching(/^requirements\.txt$/).map((path) => source.text(path)), ...listed].flatMap(packagesIn);
}

/** By file: the plugin's own modules that it can import by bare name, as a script or through `sys.path`. */
export function localNames(source: Source): (file: string) => Set<string> {
  const paths = source.matching(/\.py$/);
  const names = new Set(paths.flatMap((path) => path.slice(0, -3).split('/')));
  const changesPath = paths.some((path) => /\bsys\.path\.(insert|append)\b/.test(source.text(path)));
  return memoized((file) => (changesPath || file === 'execute.py' || isScript(source.text(file)) ? names : new Set()));
}

function undeclared(
  file: string,
  found: Import,
  { source, host, modules }: Hosted,
  declared: Set<string>,
): StaticFinding {
  const [name = '', ...rest] = found.module;
  const moved = [[...source.prefix, ...found.module], ...(rest.length > 0 ? [rest] : [])].find((module) =>
    modules.has(module),
  );
  const optional = isOptional(found);
  return {
    status: optional ? 'warn' : 'fail',
    cause: optional ? 'dependencies.optional' : 'dependencies.undeclared',
    file,
    line: found.line,
    message: `"${name}" is imported${optional ? ' inside a try' : ''}, but neither the host nor the plugin declares it.`,
    hint: moved
      ? `Import it as ${moved.join('.')}.`
      : `${nearestNames(name, [...declared, ...host.required])}List its package in requirements.txt, and install it in the install hook.`,
  };
}

function memoized<T>(compute: (key: string) => T): (key: string) => T {
  const known = new Map<string, T>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as T;
  };
}
