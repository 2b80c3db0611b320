import type * as z from 'zod';
import { clip } from '../../util/text.ts';
import { type ExecEvent, type ExecResult, execEventSchema, PHASES, resultSchema } from './events.ts';

/** `line` counts from 1. It is absent where the fault is in the result file. */
export interface Violation {
  rule: string;
  line?: number;
  message: string;
}

export interface Validation {
  /** The first rule that is broken. */
  violation: Violation | undefined;
  /** As far as they parse. */
  events: ExecEvent[];
  /** From the stream, or from the result file. */
  result: ExecResult | undefined;
}

type Fault = [index: number, message: string] | undefined;
type StreamRule = (events: ExecEvent[], filed: ExecResult | undefined) => Fault;

const quote = (value: unknown) => clip(JSON.stringify(value), 200);
const indexesOf = (events: ExecEvent[], type: ExecEvent['type']) =>
  events.flatMap((event, index) => (event.type === type ? [index] : []));

function firstFault(events: ExecEvent[], test: (event: ExecEvent, index: number) => string | false | undefined): Fault {
  for (const [index, event] of events.entries()) {
    const message = test(event, index);
    if (message) return [index, message];
  }
  return undefined;
}

function exactlyOne(events: ExecEvent[], type: ExecEvent['type']): Fault {
  const [first, second] = indexesOf(events, type);
  if (first === undefined) return [events.length - 1, `the stream ends with no ${type}`];
  return second === undefined ? undefined : [second, `a second ${type}; the first is on line ${first + 1}`];
}

function pairing(events: ExecEvent[]): Fault {
  const open = new Map<string, number[]>();
  const unopened = firstFault(events, (event, index) => {
    if (!('tool_name' in event)) return undefined;
    const starts = open.get(event.tool_name) ?? [];
    open.set(event.tool_name, starts);
    if (event.type === 'tool_start') return void starts.push(index);
    return starts.pop() === undefined && `${quote(event.tool_name)} ends without a tool_start`;
  });
  const [unclosed] = [...open].flatMap(([name, [index]]): Fault[] =>
    index === undefined ? [] : [[index, `${quote(name)} starts and has no tool_end`]],
  );
  return unopened ?? unclosed;
}

function phaseOrder(events: ExecEvent[]): Fault {
  let last = -1;
  let running = false;
  return firstFault(events, (event) => {
    const place = 'tool_name' in event ? (PHASES as readonly string[]).indexOf(event.tool_name) : -1;
    if (place < 0) return undefined;
    const starts = event.type === 'tool_start';
    if (starts && running) return `${PHASES[place]} starts before ${PHASES[last]} has ended`;
    if (starts && place <= last) return `${PHASES[place]} starts after ${PHASES[last]}`;
    [last, running] = [place, starts];
    return undefined;
  });
}

function isTimestamp(ts: string): boolean {
  return /^\d{4}-.*Z$/.test(ts) && new Date(ts).toJSON() === ts.replace(/Z$/, '.000Z');
}

function agreement(events: ExecEvent[], filed: ExecResult | undefined): Fault {
  const { result } = filed ?? resultIn(events) ?? {};
  const failed = events.find((event) => event.type === 'tool_end' && !event.success && isPhase(event.tool_name));
  return firstFault(events, (event) => {
    if (event.type !== 'session_end') return undefined;
    const { outcome } = event;
    if (outcome.success !== result?.success || outcome.summary !== result.summary)
      return `session_end says ${quote(outcome)}, but the result says ${quote(result)}`;
    return outcome.success && failed && `the outcome is a success, but the phase on line ${failed.seq + 1} failed`;
  });
}

const isPhase = (name: string) => PHASES.some((phase) => phase === name);
const resultIn = (events: ExecEvent[]) => events.find((event) => event.type === 'result')?.result;

/** In order. Each may count on those before it. */
const RULES: Record<string, StreamRule> = {
  'not-empty': (events) => (events.length === 0 ? [0, 'there is no event'] : undefined),
  seq: (events) => firstFault(events, ({ seq }, index) => seq !== index && `seq is ${seq}, where ${index} is due`),
  'run-id': (events) =>
    firstFault(events, ({ run_id }) => run_id !== events[0]?.run_id && `run_id changes to ${quote(run_id)}`),
  'one-session-end': (events) => exactlyOne(events, 'session_end'),
  'after-session-end': (events) => {
    const [end = 0] = indexesOf(events, 'session_end');
    return firstFault(events, ({ type }, index) => index > end && type !== 'result' && `${type} follows session_end`);
  },
  result: (events, filed) => {
    const unwanted = filed ? 'a result event, though the result went to a file' : 'the result is not the last event';
    return (
      (filed ? undefined : exactlyOne(events, 'result')) ??
      firstFault(events, ({ type }, index) => type === 'result' && (filed || index < events.length - 1) && unwanted)
    );
  },
  pairing,
  'phase-order': phaseOrder,
  timestamps: (events) =>
    firstFault(events, ({ ts }, index) => {
      if (!isTimestamp(ts)) return `ts is ${quote(ts)}, not a time of the form YYYY-MM-DDThh:mm:ssZ`;
      return ts < (events[index - 1]?.ts ?? '') && `ts goes back to ${ts}`;
    }),
  outcome: agreement,
};

/** The value, or what is wrong with the text. */
function parseAs<T extends object>(text: string, schema: z.ZodType<T>): T | string {
  if (!text.trim()) return 'it is blank';
  if (text.includes('\0')) return 'it is not UTF-8 text (it may be UTF-16)';
  try {
    const { data, error } = schema.safeParse(JSON.parse(text));
    const [issue] = error?.issues ?? [];
    return data ?? clip([issue?.path.join('.'), issue?.message].filter(Boolean).join(': '), 300);
  } catch {
    return `it is not JSON: ${quote(text.slice(0, 60))}`;
  }
}

/** With `resultFile`, the text of that file, the stream is taken to be in file mode. */
export function validateStream(stream: string, resultFile?: string): Validation {
  const events: ExecEvent[] = [];
  const broken = (violation: Violation) => ({ violation, events, result: undefined });
  for (const line of stream ? stream.replace(/\r?\n$/, '').split('\n') : []) {
    const event = parseAs(line, execEventSchema);
    if (typeof event === 'string') return broken({ rule: 'parse', line: events.length + 1, message: event });
    events.push(event);
  }
  const filed = resultFile === undefined ? undefined : parseAs(resultFile, resultSchema);
  if (typeof filed === 'string') return broken({ rule: 'result-file', message: filed });
  for (const [rule, test] of Object.entries(RULES)) {
    const fault = test(events, filed);
    if (fault) return broken({ rule, line: fault[0] + 1, message: fault[1] });
  }
  return { violation: undefined, events, result: filed ?? resultIn(events) };
}
