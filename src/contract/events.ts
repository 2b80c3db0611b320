import * as z from 'zod';
import { EVENTS_SCHEMA } from './formats.ts';
import { cellSchema, plannedCellSchema } from './report.ts';

/** An earlier report, as far as a comparison needs it. */
const baselineSchema = z.looseObject({
  /** Its folder, as the user named it. */
  name: z.string(),
  version: z.string(),
  startedAt: z.string(),
  acceptsExpected: z.boolean(),
  cells: z.array(cellSchema),
  /** Planned, and without a result in it. */
  notRun: z.array(plannedCellSchema),
  /** Those of its cells that the new run was not asked for, and that are therefore not gone. */
  leftOut: z.array(plannedCellSchema),
});
export type Baseline = z.infer<typeof baselineSchema>;

/** One line of `events.jsonl`. Every report is made from these alone. */
export const eventSchema = z.discriminatedUnion('type', [
  z.looseObject({
    type: z.literal('run.start'),
    schema: z.literal(EVENTS_SCHEMA),
    version: z.string(),
    startedAt: z.string(),
    /** The whole plan, before sharding. Shards of one plan share its id. */
    plan: z.object({ id: z.string(), cells: z.array(plannedCellSchema) }),
    shard: z.object({ index: z.number(), total: z.number() }).nullable(),
    /** Ids of the cells that this run takes. */
    selected: z.array(z.string()),
    baseline: baselineSchema.optional(),
  }),
  z.looseObject({ type: z.literal('cell.start'), id: z.string() }),
  z.looseObject({ type: z.literal('cell.end'), cell: cellSchema }),
  z.looseObject({ type: z.literal('run.end'), durationMs: z.number(), problems: z.array(z.string()) }),
]);
export type LabEvent = z.infer<typeof eventSchema>;

/** Says what slow work is under way. Shown live, never stored. */
export type Progress = (text: string) => void;
