import * as z from 'zod';

const text = z.union([z.string().min(1), z.number()], 'a text is needed here').transform(String);
const texts = z.union([text.transform((one) => [one]), z.array(text)]);
const workspacePath = (path: string) => !/^\/|(^|\/)\.\.(\/|$)/.test(path);

const evalSchema = z.strictObject({
  name: z.string().min(1).optional().describe('For reports. Default: its number.'),
  prompt: z.string().trim().min(1).describe("What the agent's user types."),
  trigger: z
    .boolean()
    .optional()
    .describe('Whether the model should use the subject. Default: true, unless only text or files are expected.'),
  part: z
    .string()
    .optional()
    .describe('What `trigger` is about, such as skill:pdf or tool:server/name. Default: any skill, tool or subagent.'),
  text: texts.optional().describe("Text that the model's last answer must contain, in any letter case."),
  files: z
    .record(z.string(), texts.nullable())
    .refine((files) => Object.keys(files).every(workspacePath), 'give paths inside the workspace, relative to it')
    .optional()
    .describe('Files that the workspace must hold afterwards, each with any text that it must contain.'),
  minRate: z.number().gt(0).max(1).default(0.5).describe('The share of trials that must go as expected.'),
});
export type Eval = z.infer<typeof evalSchema>;

export const evalsSchema = z
  .array(evalSchema)
  .refine((evals) => {
    const names = evals.map(({ name }, index) => name ?? String(index + 1));
    return new Set(names).size === names.length;
  }, 'two evals have the same name')
  .nullable()
  .describe('Prompts for `crosslab eval --live`, which asks a real model.');
