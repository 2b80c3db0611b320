import { isOptional, type PythonModule } from '../python/module.ts';
import { canonical } from '../python/packages.ts';
import { namesOf, partsOf, stringOf } from '../python/parser.ts';
import type { PythonScope } from '../python/scope.ts';
import { isStandardLibrary } from '../python/stdlib.ts';
import { localNames } from './dependencies.ts';
import { type Hosted, nearestNames, type StaticFinding, type StaticRule } from './finding.ts';
import type { Missing } from './modules.ts';

/** One use of a dotted name. */
interface Use {
  names: string[];
  line: number;
  /** How many of the names must be modules. */
  moduleLength: number;
  /** How many of the names an import brought in, which is judged by itself. */
  imported: number;
  guarded: boolean;
}

export const api: StaticRule<Hosted> = {
  id: 'api',
  holds: "Every module and member that the plugin takes from the host exists in the host's source.",
  find(plugin) {
    const { source, modules, host } = plugin;
    const files = source.modules();
    const local = localNames(source);
    const added = new Set(files.flatMap(([, module]) => assignedBy(module)));
    const isJudged = (file: string, { names }: Use) => {
      const [top = ''] = names;
      const isOwn = local(file).has(top) && modules.has([...source.prefix, ...names.slice(0, 2)]);
      return modules.has([top]) && !isOwn && !isStandardLibrary(top) && !host.required.has(canonical(top));
    };
    const unknown = files.flatMap(([file, module]) =>
      usesOf(module).flatMap((use) => {
        const missing = isJudged(file, use) && modules.missing(use.names, use.moduleLength);
        if (!missing || missing.at < use.imported) return [];
        return added.has(String(use.names.slice(0, missing.at + 1))) ? [] : [invented(file, use, missing, plugin)];
      }),
    );
    return [...unknown, ...files.flatMap(([file, module]) => relativeImports(file, module))];
  },
};

/** The host loads hooks, extensions, handlers and tools by path, which leaves them in no package. */
function relativeImports(file: string, { imports }: PythonModule): StaticFinding[] {
  const isHandler =
    /^(api|tools)\//.test(file) && imports.some(({ module }) => /^helpers,(api|tool)$/.test(String(module)));
  if (!isHandler && !/^hooks\.py$|^extensions\/python\/([^/]+|_functions\/.*\/(start|end))\/[^/]+$/.test(file))
    return [];
  return imports
    .filter((found) => found.relative && !found.typingOnly && !isOptional(found))
    .map(({ module, line }) => ({
      status: 'fail',
      cause: 'api.relative_import',
      file,
      line,
      message: 'A relative import fails here, because the host loads this file outside any package.',
      hint: `Import from ${module.join('.')}.`,
    }));
}

function absolute([first = '', ...rest]: string[], scope: PythonScope): string[] | undefined {
  const origin = scope.importOf(first);
  return origin && [...origin, ...rest];
}

/** Members that the plugin itself sets on a module. */
function assignedBy({ references }: PythonModule): string[] {
  return references.filter(({ assigned }) => assigned).map(({ names, scope }) => String(absolute(names, scope)));
}

function usesOf({ imports, references, calls }: PythonModule): Use[] {
  const asked = calls
    .filter(({ callee }) => String(callee) === 'hasattr')
    .map(({ node, scope }) => {
      const [object, name] = partsOf(node.childForFieldName('arguments'));
      return String(absolute([...(namesOf(object) ?? []), stringOf(name) ?? ''], scope));
    });
  const imported = imports.map((found) => ({
    names: found.member && found.member !== '*' ? [...found.module, found.member] : found.module,
    line: found.line,
    moduleLength: found.module.length,
    imported: 0,
    guarded: isOptional(found) || found.typingOnly,
  }));
  // A broad `except` is no guard here: it is how a call to something that does not exist goes unnoticed.
  const read = references.flatMap((reference) => {
    const names = reference.names.length > 1 && absolute(reference.names, reference.scope);
    if (!names) return [];
    const guarded = reference.caught.includes('AttributeError') || asked.includes(String(names));
    const imported = names.length - reference.names.length + 1;
    return [{ names, line: reference.line, moduleLength: 0, imported, guarded }];
  });
  return [...imported, ...read];
}

function invented(file: string, use: Use, { at, candidates }: Missing, { source, modules }: Hosted): StaticFinding {
  const { names, line, guarded } = use;
  const name = names[at] ?? '';
  const place = { file, line };
  const isInOtherPlugin = at === 2 && String(names.slice(0, 2)) === 'usr,plugins';
  const inside = isInOtherPlugin ? names.slice(3, 5) : names.slice(0, at + 1);
  const own = inside.length > 0 && modules.has([...source.prefix, ...inside]) && [...source.prefix, ...inside];
  if (isInOtherPlugin && !own) {
    const message = `This needs another plugin, "${name}", which was not examined.`;
    return { ...place, status: 'warn', cause: 'api.other_plugin', message, hint: 'Tell users to install it first.' };
  }
  return {
    ...place,
    status: guarded ? 'warn' : 'fail',
    cause: guarded ? 'api.optional' : 'api.unknown',
    message: `${names.slice(0, at).join('.')} has no "${name}"${guarded ? '; the code goes on without it' : ''}.`,
    hint: own
      ? `The plugin's own module is ${own.join('.')}.`
      : `${nearestNames(name, candidates)}Check it against the version of Agent Zero that you support.`,
  };
}
