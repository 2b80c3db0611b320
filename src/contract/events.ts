import * as z from 'zod';
import { EVENTS_SCHEMA } from './formats.ts';
import { cellSchema, plannedCellSchema } from './report.ts';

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
  }),
  z.looseObject({ type: z.literal('cell.start'), id: z.string() }),
  z.looseObject({ type: z.literal('cell.end'), cell: cellSchema }),
  z.looseObject({ type: z.literal('run.end'), durationMs: z.number(), problems: z.array(z.string()) }),
]);
export type LabEvent = z.infer<typeof eventSchema>;

/** Says what slow work is under way. Shown live, never stored. */
export type Progress = (text: string) => void;
