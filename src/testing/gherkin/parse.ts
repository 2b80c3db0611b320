import { AstBuilder, compile, GherkinClassicTokenMatcher, Parser } from '@cucumber/gherkin';
import * as messages from '@cucumber/messages';
import { LabError, messageOf } from '../../contract/errors.ts';
import { withLineFeeds } from '../../util/text.ts';
import { readUserFile } from '../../util/user-file.ts';

const SKIP_TAG = /^@(?:skip|fixme)(?:[:(=](.*?)\)?)?$/i;

export interface GherkinStep {
  /** As written, such as `And`. */
  keyword: string;
  /** Whether it is a Then, or an And or But after one. */
  asserts: boolean;
  text: string;
  line: number;
  docString?: string | undefined;
  table?: string[][] | undefined;
}

/** A scenario, or one row of an outline's examples. Its steps begin with the background's. */
export interface GherkinScenario {
  file: string;
  line: number;
  name: string;
  /** With `@`, and with those of its feature, rule and examples. */
  tags: string[];
  steps: GherkinStep[];
  /** Its description, and the comments above and inside it. */
  notes: string[];
  /** Set by `@skip` or `@fixme`. The reason is empty if the author gave none. */
  skip?: { reason: string } | undefined;
}

export interface Feature {
  file: string;
  scenarios: GherkinScenario[];
  /** Lines of outlines that have no example row, and so never run. */
  emptyOutlines: number[];
}

export async function readFeature(file: string): Promise<Feature> {
  return parseFeature(withLineFeeds(await readUserFile(file)), file);
}

export function parseFeature(text: string, file: string): Feature {
  const newId = messages.IdGenerator.incrementing();
  const document = parseDocument(text, file, newId);
  const { feature, comments } = document;
  const children = (feature?.children ?? []).flatMap((child) => [child, ...(child.rule?.children ?? [])]);
  const written = children.flatMap(({ scenario }) => scenario ?? []);
  const byId = <Node extends { id: string }>(nodes: Node[]) => new Map(nodes.map((node) => [node.id, node]));
  const scenarios = byId(written);
  const steps = byId(children.flatMap((child) => (child.scenario ?? child.background)?.steps ?? []));
  const examples = written.flatMap((scenario) => scenario.examples);
  const rows = byId(examples.flatMap(({ tableBody }) => tableBody));

  const commentAt = new Map(comments.map(({ location, text }) => [location.line, text.replace(/^\s*#+/, '').trim()]));
  const lines = text.split(/\r?\n/);
  /** The comments that touch a heading: those right above its tags, down to the line `last`. */
  const notesOf = (node: Heading, last = node.location.line) => {
    let first = node.tags[0]?.location.line ?? node.location.line;
    while (commentAt.has(first - 1)) first--;
    while (commentAt.has(last + 1) && last < (node.steps?.[0]?.location.line ?? 0)) last++;
    const found = lines.slice(first - 1, last).map((line, at) => {
      return commentAt.get(first + at) ?? /^\s*(?:@\S+\s+)+#(.*)/.exec(line)?.[1] ?? '';
    });
    return [...found, node.description].flatMap((note) => note.trim() || []);
  };
  const rules = (feature?.children ?? []).flatMap(({ rule }) => rule ?? []);
  const headings: Heading[] = [...(feature ? [feature] : []), ...rules, ...written, ...examples];
  const taggedBy = new Map(headings.flatMap((node) => node.tags.map(({ id }) => [id, node] as const)));

  const pickles = compile(document, file, newId);
  const compiled = pickles.map((pickle): GherkinScenario => {
    const [scenarioId = '', rowId = ''] = pickle.astNodeIds;
    const scenario = scenarios.get(scenarioId) as messages.Scenario;
    const skipTag = pickle.tags.findLast(({ name }) => SKIP_TAG.test(name));
    const skipped = skipTag && (taggedBy.get(skipTag.astNodeId) as Heading);
    return {
      file,
      line: (rows.get(rowId) ?? scenario).location.line,
      name: pickle.name,
      tags: pickle.tags.map(({ name }) => name),
      steps: pickle.steps.map((step) => stepOf(step, steps.get(step.astNodeIds[0] ?? '') as messages.Step)),
      notes: notesOf(scenario, scenario.steps.at(-1)?.location.line),
      skip: skipped && { reason: SKIP_TAG.exec(skipTag.name)?.[1] || notesOf(skipped).join(' ') },
    };
  });
  const ran = new Set(pickles.map(({ astNodeIds }) => astNodeIds[0]));
  const emptyOutlines = written.filter(({ id }) => !ran.has(id)).map(({ location }) => location.line);
  return { file, scenarios: compiled, emptyOutlines };
}

type Heading = Pick<messages.Scenario, 'tags' | 'location' | 'description'> & Partial<Pick<messages.Scenario, 'steps'>>;

function stepOf({ text, type, argument }: messages.PickleStep, { keyword, location }: messages.Step): GherkinStep {
  return {
    keyword: keyword.trim(),
    asserts: type === messages.PickleStepType.OUTCOME,
    text,
    line: location.line,
    docString: argument?.docString?.content,
    table: argument?.dataTable?.rows.map(({ cells }) => cells.map(({ value }) => value)),
  };
}

function parseDocument(text: string, file: string, newId: () => string): messages.GherkinDocument {
  if (text.includes('\0')) throw new LabError(`${file}: not UTF-8 text (it may be UTF-16)`, 'Save it as UTF-8.');
  try {
    return new Parser(new AstBuilder(newId), new GherkinClassicTokenMatcher()).parse(text);
  } catch (error) {
    const [, line = '1', cause = messageOf(error)] = /\((\d+):\d+\): (.*)/.exec(messageOf(error)) ?? [];
    throw new LabError(
      `${file}:${line}: ${cause.replace(/^expected: .*?, got /, 'Gherkin does not allow this here: ')}`,
      'Keywords are capitalised, and Feature, Scenario and Examples end in a colon.',
    );
  }
}
