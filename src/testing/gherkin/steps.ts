import {
  CucumberExpression,
  CucumberExpressionGenerator,
  type Expression,
  ParameterType,
  ParameterTypeRegistry,
  RegularExpression,
} from '@cucumber/cucumber-expressions';
import { LabError } from '../../contract/errors.ts';
import { nearest } from '../../util/spelling.ts';
import type { GherkinStep } from './parse.ts';

/** Gets the world, then the pattern's arguments, then the step's doc string or table. */
export type StepFunction<World, Args extends unknown[] = never[]> = (world: World, ...args: Args) => unknown;
export type DefineStep<World> = <Args extends unknown[]>(
  pattern: string | RegExp,
  run: StepFunction<World, Args>,
) => void;
export type HookKind = 'Before' | 'After' | 'BeforeAll' | 'AfterAll';
export type DefineHook<World> = {
  (run: StepFunction<World>): void;
  (tags: string | { tags?: string }, run: StepFunction<World>): void;
};

/** What a step file imports. */
export type StepApi<World> = Record<'Given' | 'When' | 'Then' | 'Step', DefineStep<World>> &
  Record<HookKind, DefineHook<World>> & {
    defineParameterType(type: { name: string; regexp: RegExp; transformer?(...match: string[]): unknown }): void;
  };

export class DataTable {
  readonly #cells: string[][];

  constructor(cells: string[][]) {
    this.#cells = cells;
  }

  raw(): string[][] {
    return this.#cells;
  }

  /** Without the header row. */
  rows(): string[][] {
    return this.#cells.slice(1);
  }

  /** One object a row, keyed by the header row. */
  hashes(): Record<string, string>[] {
    const [header = []] = this.#cells;
    return this.rows().map((row) => Object.fromEntries(header.map((key, at) => [key, row[at] ?? ''])));
  }

  /** The second column, keyed by the first. */
  rowsHash(): Record<string, string> {
    return Object.fromEntries(this.#cells);
  }
}

/** Step definitions and hooks, for scenarios that run in a `World`. */
export class Steps<World> {
  readonly #types = new ParameterTypeRegistry();
  readonly #definitions: { expression: Expression; run: StepFunction<World> }[] = [];
  readonly #hooks: { kind: HookKind; applies(tags: string[]): boolean; run: StepFunction<World> }[] = [];
  readonly api: StepApi<World>;

  constructor() {
    // playwright-bdd allows options between the pattern and the function.
    const define = (pattern: string | RegExp, ...rest: unknown[]) => {
      const expression =
        typeof pattern === 'string'
          ? new CucumberExpression(pattern, this.#types)
          : new RegularExpression(pattern, this.#types);
      this.#definitions.push({ expression, run: functionIn(rest, `The step "${pattern}"`) });
    };
    const hook =
      (kind: HookKind) =>
      (...args: unknown[]) => {
        const [first] = args;
        const tags = typeof first === 'string' ? first : (first as { tags?: string }).tags;
        this.#hooks.push({ kind, applies: tagFilter(tags), run: functionIn(args, `A ${kind} hook`) });
      };
    this.api = {
      ...{ Given: define, When: define, Then: define, Step: define },
      ...{ Before: hook('Before'), After: hook('After'), BeforeAll: hook('BeforeAll'), AfterAll: hook('AfterAll') },
      defineParameterType: ({ name, regexp, transformer }) =>
        this.#types.defineParameterType(new ParameterType(name, regexp, null, transformer)),
    };
  }

  /** In the order that they run: After hooks last in, first out. */
  hooks(kind: HookKind, tags: string[] = []): StepFunction<World>[] {
    const found = this.#hooks.filter((hook) => hook.kind === kind && hook.applies(tags)).map(({ run }) => run);
    return kind.startsWith('After') ? found.reverse() : found;
  }

  defines(step: GherkinStep): boolean {
    return this.#definitions.some(({ expression }) => expression.match(step.text));
  }

  /** The step, ready to run. Throws unless exactly one definition matches. */
  bind(step: GherkinStep): (world: World) => Promise<unknown> {
    const matches = this.#definitions.flatMap((definition) => {
      const args = definition.expression.match(step.text);
      return args ? [{ ...definition, args }] : [];
    });
    const [match] = matches;
    if (!match) throw new LabError(`No step is defined for "${step.text}".`, this.#suggest(step));
    if (matches.length > 1) {
      const sources = matches.map(({ expression }) => `"${expression.source}"`).join(' and ');
      throw new LabError(`"${step.text}" matches ${sources}.`, 'Reword all but one of these definitions.');
    }
    const extra = step.table ? [new DataTable(step.table)] : step.docString === undefined ? [] : [step.docString];
    return async (world) => {
      const args = await Promise.all(match.args.map((argument) => argument.getValue(world)));
      return match.run.call(world, world, ...([...args, ...extra] as never[]));
    };
  }

  #suggest({ text, asserts }: GherkinStep): string {
    const generator = new CucumberExpressionGenerator(() => this.#types.parameterTypes);
    const pattern = generator.generateExpressions(text)[0]?.source ?? text;
    const close = nearest(
      pattern,
      this.#definitions.map(({ expression }) => expression.source),
    );
    const snippet = `${asserts ? 'Then' : 'When'}(${JSON.stringify(pattern)}, async (world) => { ... })`;
    return `${close ? `Did you mean "${close}"? ` : ''}To define it: ${snippet}`;
  }
}

function functionIn<World>(args: unknown[], what: string): StepFunction<World> {
  const run = args.at(-1);
  if (typeof run !== 'function') throw new Error(`${what} has no function.`);
  return run as StepFunction<World>;
}

/** Cucumber's tag expressions, without parentheses. */
function tagFilter(expression: string | undefined): (tags: string[]) => boolean {
  if (!expression) return () => true;
  const alternatives = expression.split(/\s+or\s+/).map((terms) => terms.trim().split(/\s+and\s+/));
  if (!alternatives.flat().every((term) => /^(not )?@[^\s()]+$/.test(term))) {
    throw new Error(`"${expression}" is not supported: join tags with not, and, or, and use no parentheses.`);
  }
  const holds = (term: string, tags: string[]) =>
    term.startsWith('not ') ? !tags.includes(term.slice(4)) : tags.includes(term);
  return (tags) => alternatives.some((terms) => terms.every((term) => holds(term, tags)));
}
