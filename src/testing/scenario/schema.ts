import * as z from 'zod';
import { answer } from '../../lab/conversation/steps.ts';
import { NEEDS } from '../needs.ts';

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

const PATH_HINT = 'give a path inside the project, or one that starts with ~/';
const path = z.string().regex(/^(?![/\\])(?!(.*\/)?\.\.(\/|$)).+$/, PATH_HINT);
const byPath = <Value extends z.ZodType>(value: Value) =>
  z.record(path, value, {
    error: ({ code }) => (code === 'invalid_key' ? PATH_HINT : undefined),
  });
const files = byPath(z.union([z.boolean(), matcher]))
  .refine(...notEmpty)
  .describe('By path: true if it must exist, false if it must not, or what it must hold.');

const callExpectation = z
  .strictObject({
    blocked: z.boolean().optional().describe('Whether the agent must refuse to run the command, or to touch the file.'),
    asked: z.boolean().optional().describe('In a conversation: whether the agent must ask for approval.'),
    result: matcher.optional().describe('What comes back to the model.'),
  })
  .refine(...notEmpty);

/** One object with optional keys, not a union: an unknown key can then be named, with the nearest valid one. */
function oneOf(kinds: Record<string, string[]>, required: Record<string, string[]> = {}) {
  return (step: Record<string, unknown>, context: z.RefinementCtx) => {
    const [kind, second] = Object.keys(kinds).filter((key) => key in step);
    if (!kind || second) return context.addIssue(`give exactly one of ${Object.keys(kinds).join(', ')}`);
    const missing = required[kind]?.find((key) => !(key in step));
    if (missing) context.addIssue(`"${kind}" needs "${missing}"`);
    const expected = Object.keys(step.expect ?? {}).map((key) => `expect.${key}`);
    for (const key of [...Object.keys(step), ...expected]) {
      if (key === kind || key === 'expect' || kinds[kind]?.includes(key)) continue;
      context.addIssue({ code: 'custom', path: key.split('.'), message: `it does not go with "${kind}"` });
    }
  };
}

const OF_EVERY_CALL = ['approve', 'expect.asked', 'expect.result'];

const modelStep = z
  .strictObject({
    shell: z.string().min(1).optional().describe("Run this command with the agent's shell tool."),
    read: path.optional().describe("Read this file with the agent's own tool."),
    write: path.optional().describe("Write this file with the agent's own tool."),
    content: text.optional(),
    edit: path.optional().describe("Replace `old` by `new` in this file, with the agent's own tool."),
    old: needle.optional().describe('A text that the file holds exactly once.'),
    new: text.optional(),
    skill: z.string().min(1).optional().describe('Use this skill.'),
    tool: z.string().min(1).optional().describe('Call this MCP tool, named "tool" or "server/tool".'),
    args: z.record(z.string(), z.unknown()).optional(),
    answer: answer.describe(
      "In a conversation: what the user fills in when the tool's server asks, or false to decline.",
    ),
    subagent: z.string().min(1).optional().describe('Hand a task to this subagent.'),
    task: z.string().optional(),
    say: z.string().optional().describe('End the turn with this text.'),
    approve: z.boolean().optional().describe('In a conversation: the answer if the agent asks. Default: true.'),
    expect: callExpectation.optional(),
  })
  .superRefine(
    oneOf(
      {
        shell: [...OF_EVERY_CALL, 'expect.blocked'],
        read: [...OF_EVERY_CALL, 'expect.blocked'],
        write: [...OF_EVERY_CALL, 'content', 'expect.blocked'],
        edit: [...OF_EVERY_CALL, 'old', 'new', 'expect.blocked'],
        skill: OF_EVERY_CALL,
        tool: [...OF_EVERY_CALL, 'args', 'answer'],
        subagent: [...OF_EVERY_CALL, 'task'],
        say: [],
      },
      { write: ['content'], edit: ['old', 'new'] },
    ),
  );

const stepFields = {
  prompt: z.string().min(1).optional().describe('Give the agent this prompt. Outside a conversation it starts afresh.'),
  model: z.array(modelStep).optional().describe('What the model does in answer, in order.'),
  run: z.string().min(1).optional().describe("Run this in bash, in the project. $SUBJECT is the subject's copy."),
  stdin: text.optional(),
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
};
const STEP_KEYS = {
  prompt: ['model', 'expect.offered', 'expect.notOffered', 'expect.seen', 'expect.files'],
  run: ['stdin', 'expect.exitCode', 'expect.stdout', 'expect.stderr', 'expect.files'],
};

const innerStep = z.strictObject(stepFields).superRefine(oneOf(STEP_KEYS));
export type InnerStep = z.output<typeof innerStep>;

/** Whether a step answers a request for approval, or expects one. */
export function usesApprovals({ model = [] }: InnerStep): boolean {
  return model.some(({ approve, expect }) => approve !== undefined || expect?.asked !== undefined);
}

export function answersServer({ model = [] }: InnerStep): boolean {
  return model.some((call) => call.answer !== undefined);
}

const step = z
  .strictObject({
    ...stepFields,
    conversation: z
      .array(innerStep)
      .refine((steps) => steps.some(({ prompt }) => prompt), 'it needs a "prompt" step')
      .optional()
      .describe('Steps whose prompts go to one agent, which keeps its history.'),
    uninstall: z.literal(true).optional().describe('Remove the subject. Nothing of it may be left.'),
  })
  .superRefine(oneOf({ ...STEP_KEYS, conversation: [], uninstall: ['expect.files'] }))
  .refine((step) => !usesApprovals(step), {
    path: ['model'],
    message: 'the agent asks for approval only in a "conversation" step',
  })
  .refine((step) => !answersServer(step), {
    path: ['model'],
    message: 'a server can ask the user only in a "conversation" step',
  });
export type ScenarioStep = z.output<typeof step>;

/** The steps, with those of each conversation in its place. */
export function flatSteps(steps: ScenarioStep[]): ScenarioStep[] {
  return steps.flatMap((step) => step.conversation ?? step);
}

const canFail = (step: ScenarioStep) =>
  !step.prompt || step.expect || step.model?.some((call) => call.expect || call.answer !== undefined);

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
  .refine(({ steps }) => flatSteps(steps).some(canFail), {
    path: ['steps'],
    message: 'no step has an "expect", so the scenario could not fail',
  })
  .refine(
    ({ steps, install }) =>
      !steps.some((step) => step.uninstall) || (install && flatSteps(steps).some((step) => step.prompt)),
    {
      path: ['steps'],
      message: '"uninstall" needs an installed subject: a "prompt" step, and no "install: false"',
    },
  )
  .meta({ title: 'crosslab scenario' });

export type ScenarioSpec = z.output<typeof scenarioSchema>;
