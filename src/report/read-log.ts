import { LabError, messageOf } from '../contract/errors.ts';
import { eventSchema, type LabEvent } from '../contract/events.ts';
import { isDeeperThan } from '../util/json.ts';

export const MAX_DEPTH = 64;
export const LOG_LIMIT: number = 256 * 2 ** 20;
const HINT = 'Give events.jsonl as crosslab wrote it, or run that shard again.';

export type EventOf<Type extends LabEvent['type']> = Extract<LabEvent, { type: Type }>;

/** One run's log, known to be in order. */
export interface Log {
  file: string;
  start: EventOf<'run.start'>;
  cellEvents: EventOf<'cell.start' | 'cell.end'>[];
  /** Absent if the run was killed. */
  end?: EventOf<'run.end'>;
}

export function parseLog(text: string, file: string): Log {
  if (text.includes('\0')) throw new LabError(`${file}: not UTF-8 text (it may be UTF-16)`, HINT);
  let log: Log | undefined;
  let open = new Set<string>();
  for (const [index, line] of text.split('\n').entries()) {
    if (!line.trim()) continue;
    const refuse = (cause: string) => new LabError(`${file}:${index + 1}: ${cause}`, HINT);
    const event = parseEvent(line, refuse);
    if (event.type === 'run.start') {
      if (log) throw refuse('a second run starts here');
      log = { file, start: event, cellEvents: [] };
      open = new Set(event.selected);
    } else if (!log || log.end) throw refuse(`${event.type} comes ${log ? 'after run.end' : 'before run.start'}`);
    else if (event.type === 'run.end') log.end = event;
    else {
      const id = event.type === 'cell.end' ? event.cell.id : event.id;
      if (!open.has(id)) throw refuse(`the cell "${id}" has ended already, or is not one of this run's`);
      if (event.type === 'cell.end') open.delete(id);
      log.cellEvents.push(event);
    }
  }
  if (!log) throw new LabError(`${file}: empty, so that run never got as far as its cells`, 'Run that shard again.');
  return log;
}

function parseEvent(line: string, refuse: (cause: string) => LabError): LabEvent {
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch (error) {
    throw refuse(`not JSON (${messageOf(error)})`);
  }
  if (isDeeperThan(value, MAX_DEPTH)) throw refuse(`nested more than ${MAX_DEPTH} levels deep`);
  const [issue] = eventSchema.safeParse(value).error?.issues ?? [];
  if (issue) throw refuse(`${issue.path.join('.') || 'the event'}: ${issue.message}`);
  // The value as it was written: the schema's own output drops some fields that it does not know.
  return value as LabEvent;
}
