import type { Node } from 'web-tree-sitter';
import { lineOf, namesOf, partsOf } from './parser.ts';
import { PythonScope } from './scope.ts';

/** What surrounds a piece of code. */
export interface SourcePlace {
  scope: PythonScope;
  /** The exceptions that enclosing `try` statements of the same function catch. */
  caught: string[];
  /** Under `if TYPE_CHECKING:`, so never run. */
  typingOnly: boolean;
}

export interface Import extends SourcePlace {
  /** Absolute, also where the source is relative. */
  module: string[];
  /** The `x` of `from module import x`, which may be `*`. */
  member?: string;
  relative: boolean;
  line: number;
}

/** A name, or a chain of attributes on one. */
export interface Reference extends SourcePlace {
  names: string[];
  line: number;
  assigned: boolean;
}

export interface PythonModule {
  root: Node;
  scope: PythonScope;
  imports: Import[];
  references: Reference[];
  /** `callee` is empty where what is called has no name, as in `make().run()`. */
  calls: (SourcePlace & { callee: string[]; node: Node })[];
  functions: { name: string; parent: PythonScope; decorators: string[]; node: Node }[];
}

const COMPREHENSION = /_comprehension$|^generator_expression$/;
const BINDS_LEFT = /^(assignment|augmented_assignment|for_statement|for_in_clause|type_alias_statement)$/;
const HOLDS_TARGETS = /pattern|^(tuple|list|list_splat|parenthesized_expression|type|generic_type)$/;

/** Finds every import, name, call and function, each with its scope. `parent` is the package that holds the file. */
export function analyse(root: Node, parent: string[]): PythonModule {
  const module: PythonModule = {
    root,
    scope: new PythonScope(),
    imports: [],
    references: [],
    calls: [],
    functions: [],
  };
  // A stack of our own, since a long chain of operators is a deep tree.
  const pending: [Node, SourcePlace][] = [[root, { scope: module.scope, caught: [], typingOnly: false }]];
  const visit = (nodes: (Node | null | undefined)[], place: SourcePlace) => {
    for (const node of nodes.toReversed()) if (node) pending.push([node, place]);
  };

  function bind(target: Node | null | undefined, place: SourcePlace): void {
    const targets = [target];
    for (const node of targets) {
      const names = namesOf(node);
      if (!node) continue;
      if (names?.length === 1) place.scope.bind(node.text);
      else if (names) module.references.push({ ...place, names, line: lineOf(node), assigned: true });
      else if (HOLDS_TARGETS.test(node.type)) for (const part of partsOf(node)) targets.push(part);
      else visit([node], place);
    }
  }

  function enter(node: Node, place: SourcePlace, decorators: string[] = []): void {
    const name = node.childForFieldName('name')?.text;
    const isClass = node.type === 'class_definition';
    const scope = new PythonScope(isClass ? 'class' : 'function', place.scope, name);
    const inner = { ...place, scope, caught: isClass ? place.caught : [] };
    if (name) place.scope.bind(name);
    if (name && !isClass) module.functions.push({ name, parent: place.scope, decorators, node });
    for (const parameter of partsOf(node.childForFieldName('parameters'))) {
      bind(parameter.type.endsWith('_parameter') ? parameter.firstNamedChild : parameter, inner);
      visit([parameter.childForFieldName('value'), parameter.childForFieldName('type')], place);
    }
    visit([node.childForFieldName('superclasses'), node.childForFieldName('return_type')], place);
    visit([node.childForFieldName('body')], inner);
  }

  function step(node: Node, place: SourcePlace): void {
    const { type } = node;
    const field = (name: string) => node.childForFieldName(name);
    if (type === 'identifier' || type === 'attribute') {
      const names = namesOf(node);
      if (names) module.references.push({ ...place, names, line: lineOf(node), assigned: false });
      else visit([field('object')], place);
    } else if (type === 'import_statement' || type === 'import_from_statement') {
      module.imports.push(...importsOf(node, place, parent));
    } else if (type === 'decorated_definition') {
      const decorators = partsOf(node).flatMap((part) => (part.type === 'decorator' ? partsOf(part) : []));
      const names = decorators.flatMap((decorator) => namesOf(decorator)?.slice(-1) ?? []);
      visit(decorators, place);
      enter(field('definition') as Node, place, names);
    } else if (type === 'function_definition' || type === 'class_definition' || type === 'lambda') {
      enter(node, place);
    } else if (COMPREHENSION.test(type)) {
      visit(partsOf(node), { ...place, scope: new PythonScope('function', place.scope) });
    } else if (BINDS_LEFT.test(type)) {
      const [left, ...rest] = partsOf(node);
      bind(left, place);
      visit(rest, place);
    } else if (type === 'named_expression' || type === 'keyword_argument') {
      if (type === 'named_expression') bind(field('name'), place);
      visit([field('value')], place);
    } else if (type === 'as_pattern_target') {
      bind(node, place);
    } else if (type === 'case_pattern') {
      // Only the first name of `case module.Class():` is not a capture.
      const captures = node.descendantsOfType('identifier').filter(({ parent }) => !parent?.text.includes('.'));
      for (const { text } of captures) place.scope.bind(text);
    } else if (type === 'global_statement') {
      for (const { text } of partsOf(node)) place.scope.globals.add(text);
    } else if (type === 'try_statement') {
      const [body, ...clauses] = partsOf(node);
      visit(clauses, place);
      visit([body], { ...place, caught: [...place.caught, ...clauses.flatMap(caughtBy)] });
    } else if (type === 'if_statement' && namesOf(field('condition'))?.at(-1) === 'TYPE_CHECKING') {
      visit(node.childrenForFieldName('alternative'), place);
      visit([field('consequence')], { ...place, typingOnly: true });
    } else {
      if (type === 'call') module.calls.push({ ...place, callee: namesOf(field('function')) ?? [], node });
      visit(node.namedChildren, place);
    }
  }

  for (let next = pending.pop(); next; next = pending.pop()) step(...next);
  return module;
}

function caughtBy(clause: Node): string[] {
  if (clause.type !== 'except_clause') return [];
  const [first] = partsOf(clause);
  return !first || first.type === 'block' ? ['BaseException'] : (first.text.match(/\w+/g) ?? []);
}

/** Also binds the names that the statement imports. */
function importsOf(statement: Node, place: SourcePlace, parent: string[]): Import[] {
  const dotted = (node: Node | null) => node?.descendantsOfType('identifier').map(({ text }) => text) ?? [];
  const source = statement.childForFieldName('module_name');
  const level = source?.type === 'relative_import' ? (source.firstNamedChild?.text.length ?? 0) : 0;
  const from = source && [...(level ? parent.slice(0, Math.max(0, parent.length - level + 1)) : []), ...dotted(source)];
  const common = { ...place, relative: level > 0 };
  if (from && partsOf(statement).at(-1)?.type === 'wildcard_import') {
    return [{ ...common, module: from, member: '*', line: lineOf(statement) }];
  }
  return statement.childrenForFieldName('name').map((item) => {
    const alias = item.childForFieldName('alias')?.text;
    const path = dotted(item.childForFieldName('name') ?? item);
    const [first = ''] = path;
    place.scope.bind(alias ?? first, from ? [...from, first] : alias ? path : [first]);
    return { ...common, ...(from ? { module: from, member: first } : { module: path }), line: lineOf(item) };
  });
}

/** Whether the code goes on when this import fails. */
export function isOptional({ caught }: Import): boolean {
  return caught.some((name) => /^(ImportError|ModuleNotFoundError|Exception|BaseException)$/.test(name));
}
