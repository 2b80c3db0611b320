/** Reads a report folder of any release back into events. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod';
import { LabError } from '../contract/errors.ts';
import type { LabEvent } from '../contract/events.ts';
import { EVENTS_SCHEMA, REPORT_SCHEMA } from '../contract/formats.ts';
import { cellSchema, plannedCellSchema } from '../contract/report.ts';
import { isDeeperThan, parseJson } from '../util/json.ts';
import { groupBy } from '../util/lists.ts';
import { digest } from '../util/text.ts';
import { readUserFile } from '../util/user-file.ts';
import { plannedOnly } from './compare/baseline.ts';
import { EVENTS_FILE } from './folder.ts';
import { LOG_LIMIT, type Log, MAX_DEPTH, parseLog } from './read-log.ts';

const REPORT_FILE = 'report.json';
const HINT = 'Give a folder that a run wrote, such as crosslab-report.';

const storedSchema = z.looseObject({
  schema: z.literal(REPORT_SCHEMA),
  version: z.string(),
  startedAt: z.string(),
  durationMs: z.number(),
  problems: z.array(z.string()),
  shard: z.looseObject({}).optional(),
  notRun: z.array(plannedCellSchema).optional(),
  cells: z.array(cellSchema),
});

/** `path` is the folder, or one of the two files in it. */
export function folderOf(path: string): string {
  if (path === '') throw new LabError('The name of the report folder is empty.', HINT);
  const isFile = [REPORT_FILE, EVENTS_FILE].includes(basename(path)) && existsSync(path) && statSync(path).isFile();
  return isFile ? dirname(path) : path;
}

export function eventsIn({ start, cellEvents, end }: Log): LabEvent[] {
  return [start, ...cellEvents, ...(end ? [end] : [])];
}

export async function readEventLog(dir: string): Promise<Log | undefined> {
  const file = join(dir, EVENTS_FILE);
  if (!existsSync(file)) return undefined;
  const text = await readUserFile(file, LOG_LIMIT);
  try {
    return parseLog(text, file);
  } catch (error) {
    throw error instanceof LabError ? new LabError(error.message, HINT) : error;
  }
}

/** report.json alone will do. The log is read for a run that was killed, and for a shard, whose plan is only there. */
export async function readReport(dir: string): Promise<Log> {
  const file = join(dir, REPORT_FILE);
  const stored = existsSync(file) ? parseReport(await readUserFile(file, LOG_LIMIT), file) : undefined;
  if (stored && !stored.shard) return logOf(stored, file);
  const log = await readEventLog(dir);
  if (log) return log;
  if (stored) throw new LabError(`${dir}: a shard's report, without its ${EVENTS_FILE}`, 'Give the whole folder.');
  throw new LabError(`${dir}: ${existsSync(dir) ? `no ${REPORT_FILE} in it` : 'no such folder'}`, HINT);
}

function parseReport(text: string, file: string): z.infer<typeof storedSchema> {
  const value = parseJson(text);
  if (value === undefined) throw new LabError(`${file}: not JSON`, HINT);
  if (isDeeperThan(value, MAX_DEPTH)) throw new LabError(`${file}: nested more than ${MAX_DEPTH} levels deep`, HINT);
  const { data, error } = storedSchema.safeParse(value);
  if (data) return data;
  const [issue] = error.issues;
  throw new LabError(
    `${file}: not a crosslab report (${issue?.path.join('.') || 'the file'}: ${issue?.message})`,
    HINT,
  );
}

function logOf(stored: z.infer<typeof storedSchema>, file: string): Log {
  const { version, startedAt, durationMs, problems, notRun = [] } = stored;
  const planned = [...stored.cells, ...notRun].map(plannedOnly);
  const selected = planned.map(({ id }) => id);
  const twice = groupBy(selected, String).find((group) => group.length > 1);
  if (twice) throw new LabError(`${file}: the cell "${twice[0]}" is there twice`, HINT);
  if (planned.length === 0) throw new LabError(`${file}: it holds no cell`, HINT);
  const plan = { id: digest(selected.join('\n')), cells: planned };
  return {
    file,
    start: { type: 'run.start', schema: EVENTS_SCHEMA, version, startedAt, plan, shard: null, selected },
    cellEvents: stored.cells.flatMap(({ parts: _, ...cell }) => [
      { type: 'cell.start', id: cell.id },
      { type: 'cell.end', cell },
    ]),
    end: { type: 'run.end', durationMs, problems },
  };
}
