import * as z from 'zod';

export const NEEDS = ['skills', 'servers', 'hooks', 'commands', 'subagents', 'instructions'] as const;
export type Need = (typeof NEEDS)[number];
const MAX_SECONDS = 86_400;

const text = z.union([z.string(), z.number(), z.boolean()], 'give some text').transform(String);
const needle = z.union([z.string().min(1), z.number()], 'give some text').transform(String);
const oneOrMore = <Item extends z.ZodType>(item: Item) =>
  z
    .union([z.array(item).min(1), item], 'give a value or a list')
    .transform((value) => [value].flat() as z.output<Item>[]);
const notEmpty = [(value: object) => Object.keys(value).length > 0, 'it is empty, so it would check nothing'] as const;

const pattern = z
  .string()
  .min(1)
  .superRefine((source, context) => {
    try {
      new RegExp(source);
    } catch (error) {
      context.addIssue((error as Error).message);
    }
  });

const conditions = z
  .strictObject({
    contains: oneOrMore(needle).optional(),
    lacks: oneOrMore(needle).optional(),
    matches: pattern.optional().describe('A JavaScript regular expression. ^ and $ match at each line.'),
    equals: text.optional().describe('The whole text, but for white space at its end.'),
  })
  .refine(...notEmpty);
export type Matcher = z.output<typeof conditions>;

const matcher = z
  .union([conditions, oneOrMore(needle).transform((contains): Matcher => ({ contains }))])
  .meta({ id: 'matcher', description: 'Text that must be in it, a list of such texts, or conditions.' });

const path = z.string().regex(/^(?![/\\])(?!(.*\/)?\.\.(\/|$)).+$/);
const byPath = <Value extends z.ZodType>(value: Value) =>
  z.record(path, value, {
    error: ({ code }) =>
      code === 'invalid_key' ? 'give a path inside the project, or one that starts with ~/' : undefined,
  });
const files = byPath(z.union([z.boolean(), matcher]))
  .refine(...notEmpty)
  .describe('By path: true if it must exist, false if it must not, or what it must hold.');

const callExpectation = z
  .strictObject({
    blocked: z.boolean().optional().describe('Whether the agent must refuse to run the command.'),
    result: matcher.optional().describe('What comes back to the model.'),
  })
  .refine(...notEmpty);

/** One object with optional keys, not a union: an unknown key can then be named, with the nearest valid one. */
function oneOf(kinds: Record<string, string[]>) {
  return (step: Record<string, unknown>, context: z.RefinementCtx) => {
    const [kind, second] = Object.keys(kinds).filter((key) => key in step);
    if (!kind || second) return context.addIssue(`give exactly one of ${Object.keys(kinds).join(', ')}`);
    const expected = Object.keys(step.expect ?? {}).map((key) => `expect.${key}`);
    for (const key of [...Object.keys(step), ...expected]) {
      if (key === kind || key === 'expect' || kinds[kind]?.includes(key)) continue;
      context.addIssue({ code: 'custom', path: key.split('.'), message: `it does not go with "${kind}"` });
    }
  };
}

const modelStep = z
  .strictObject({
    shell: z.string().min(1).optional().describe("Run this command with the agent's shell tool."),
    skill: z.string().min(1).optional().describe('Use this skill.'),
    tool: z.string().min(1).optional().describe('Call this MCP tool, named "tool" or "server/tool".'),
    args: z.record(z.string(), z.unknown()).optional(),
    subagent: z.string().min(1).optional().describe('Hand a task to this subagent.'),
    task: z.string().optional(),
    say: z.string().optional().describe('End the turn with this text.'),
    expect: callExpectation.optional(),
  })
  .superRefine(
    oneOf({
      shell: ['expect.blocked', 'expect.result'],
      skill: ['expect.result'],
      tool: ['args', 'expect.result'],
      subagent: ['task', 'expect.result'],
      say: [],
    }),
  );

const step = z
  .strictObject({
    prompt: z.string().min(1).optional().describe('Start the agent with this prompt.'),
    model: z.array(modelStep).optional().describe('What the model does in answer, in order.'),
    run: z.string().min(1).optional().describe("Run this in bash, in the project. $SUBJECT is the subject's copy."),
    stdin: text.optional(),
    uninstall: z.literal(true).optional().describe('Remove the subject. Nothing of it may be left.'),
    expect: z
      .strictObject({
        offered: oneOrMore(needle).optional().describe('Skills and tools that the agent names to the model.'),
        notOffered: oneOrMore(needle).optional(),
        seen: matcher.optional().describe('All that the agent supplied to the model.'),
        exitCode: z.int().min(0).max(255).optional().describe('Default: 0.'),
        stdout: matcher.optional(),
        stderr: matcher.optional(),
        files: files.optional(),
      })
      .refine(...notEmpty)
      .optional(),
  })
  .superRefine(
    oneOf({
      prompt: ['model', 'expect.offered', 'expect.notOffered', 'expect.seen', 'expect.files'],
      run: ['stdin', 'expect.exitCode', 'expect.stdout', 'expect.stderr', 'expect.files'],
      uninstall: ['expect.files'],
    }),
  );

export const scenarioSchema = z
  .strictObject({
    $schema: z.string().optional(),
    name: text.optional().describe("Default: the file's name."),
    subject: z.string().optional().describe('The folder under test, from this file. Default: the nearest one above.'),
    install: z.boolean().default(true).describe('False leaves installing the subject to the steps.'),
    requires: oneOrMore(z.enum(NEEDS)).optional().describe('A framework that lacks one of these is skipped.'),
    frameworks: oneOrMore(z.string()).optional().describe('Any other framework is skipped.'),
    timeout: z.number().positive().max(MAX_SECONDS).optional().describe('In seconds.'),
    env: z.record(z.string(), text).nullish(),
    files: byPath(text.nullable()).nullish().describe('Starting files, by path.'),
    steps: z.array(step).min(1),
  })
  .refine(({ steps }) => steps.some((step) => !step.prompt || step.expect || step.model?.some((call) => call.expect)), {
    path: ['steps'],
    message: 'no step has an "expect", so the scenario could not fail',
  })
  .refine(
    ({ steps, install }) => !steps.some((step) => step.uninstall) || (install && steps.some((step) => step.prompt)),
    {
      path: ['steps'],
      message: '"uninstall" needs an installed subject: a "prompt" step, and no "install: false"',
    },
  )
  .meta({ title: 'crosslab scenario' });

export type ScenarioSpec = z.output<typeof scenarioSchema>;
export type ScenarioStep = ScenarioSpec['steps'][number];
