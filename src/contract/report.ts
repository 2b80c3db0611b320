import * as z from 'zod';
import type { Comparison } from './comparison.ts';
import type { REPORT_SCHEMA } from './formats.ts';

export const statusSchema = z.enum(['pass', 'warn', 'fail', 'skip', 'error']);
export type Status = z.infer<typeof statusSchema>;

export const evidenceSchema = z.looseObject({
  kind: z.enum(['request', 'stderr', 'diff', 'exchange', 'text']),
  label: z.string(),
  text: z.string(),
  /** The span of `text` that decided the verdict, as [start, end). */
  mark: z.tuple([z.number(), z.number()]).optional(),
  /** Set for a screen, whose lines may end anywhere. */
  wrapped: z.boolean().optional(),
});
export type Evidence = z.infer<typeof evidenceSchema>;

export const checkSchema = z.looseObject({
  id: z.string(),
  part: z.string(),
  status: statusSchema,
  message: z.string(),
  hint: z.string().optional(),
  evidence: z.array(evidenceSchema),
  /** A stable name for the kind of outcome, such as `runtime-missing`. */
  cause: z.string().optional(),
  /** How the agent was driven, where that was not one headless turn: `resumed`, or a protocol's name. */
  mode: z.string().optional(),
  /** Of a hook that was used: each kind of effect that was seen, such as `context` or `block`. */
  effects: z.array(z.string()).optional(),
  /** The author's file, relative to the folder that crosslab ran in. */
  location: z.object({ file: z.string(), line: z.number().optional() }).optional(),
  /** The author's reason for expecting this failure. It keeps its status, but does not fail the run. */
  expected: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

/** What identifies a cell before it runs. `id` is unique in a plan and the same on every machine. */
export const plannedCellSchema = z.object({
  id: z.string(),
  suite: z.string(),
  subject: z.string(),
  /** With `@version` where one was asked for; null in suites that involve no framework. */
  framework: z.string().nullable(),
});
export type PlannedCell = z.infer<typeof plannedCellSchema>;

/** Enough of a tool to tell what changed. No key is one that masking passes over, such as `type`. */
const toolSummarySchema = z.looseObject({
  part: z.string(),
  /** Of the input schema, as the server declares it. */
  digest: z.string(),
  descriptionDigest: z.string(),
  /** Of the schema as the agent offered it to the model, if it did. */
  offeredDigest: z.string().optional(),
  parameters: z.array(z.object({ name: z.string(), takes: z.string(), required: z.boolean(), digest: z.string() })),
});
export type ToolSummary = z.infer<typeof toolSummarySchema>;

export const cellSchema = z.looseObject({
  ...plannedCellSchema.shape,
  frameworkVersion: z.string().nullable(),
  /** `host`: the user's own folder and environment. `none`: the cell started nothing. */
  sandbox: z.object({ kind: z.enum(['docker', 'kubernetes', 'local', 'host', 'none']), networkBlocked: z.boolean() }),
  durationMs: z.number(),
  agentMs: z.number(),
  checks: z.array(checkSchema),
  /** The command that reruns this cell alone, quoted for a POSIX shell. */
  rerun: z.string(),
  notes: z.array(z.string()),
  /** Evidence on the whole cell: the config diff, the agent's stderr. */
  evidence: z.array(evidenceSchema),
  /** `plugin`: by the agent's own mechanism. `parts`: one by one. */
  installedBy: z.enum(['plugin', 'parts']).optional(),
  /** Each flag and setting that overrides one of the agent's defaults. */
  overrides: z.array(z.string()).optional(),
  /** Characters that the subject adds to the agent's first request. */
  promptChars: z.number().optional(),
  /** The tools of the subject's servers. */
  tools: z.array(toolSummarySchema).optional(),
  /** A hook's id tells only its place. The digest, of its matcher and command, tells it from its neighbours. */
  hooks: z.array(z.object({ part: z.string(), digest: z.string() })).optional(),
  /** Hosts that the subject tried to reach. */
  hosts: z.array(z.string()).optional(),
  /** Set where the cell was not run again, since nothing that it depends on had changed. */
  reused: z.object({ ranAt: z.string() }).optional(),
  /** Files in the report folder, by relative path. */
  artifacts: z.array(z.object({ label: z.string(), path: z.string() })).optional(),
});
export type Cell = z.infer<typeof cellSchema>;

/** How much a cell shows of one part. docs/run.md defines each. */
export type Proof = 'works' | 'loads' | 'files-only' | 'unsupported' | 'untested' | 'broken';

export interface PartProof {
  part: string;
  proof: Proof;
  /** Why a part that is `loads`, `unsupported` or `untested` has no more proof than that. */
  reason?: string;
}

export type Summary = Record<Status, number>;

export interface Report {
  schema: typeof REPORT_SCHEMA;
  version: string;
  startedAt: string;
  durationMs: number;
  exitCode: 0 | 1 | 2;
  summary: Summary;
  /** Faults of the run as a whole: an interruption, a leaked container. */
  problems: string[];
  /** Set where the report holds only one shard of its plan. */
  shard?: { index: number; total: number };
  /** Cells that this run took and never ended, if there are any. */
  notRun?: PlannedCell[];
  /** Set where the run was judged against a baseline. `exitCode` then tells whether anything is worse. */
  comparison?: Comparison;
  /** `parts` is derived from the checks, and is not in the event log. */
  cells: (Cell & { parts: PartProof[] })[];
}
