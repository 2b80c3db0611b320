import { LabError } from '../contract/errors.ts';
import type { LabEvent } from '../contract/events.ts';
import { type Group, groupBy, unique } from '../util/lists.ts';
import { listOf } from '../util/text.ts';
import type { EventOf, Log } from './read-log.ts';

const NAMED_MISSING = 10;
const SAME_RUN = 'Every shard must run the same crosslab with the same arguments on the same files.';

const shardOf = ({ start }: Log) => start.shard ?? { index: 1, total: 1 };
const nameOf = (log: Log) => `${shardOf(log).index}/${shardOf(log).total}`;

/** The events that one unsharded run would have left. Refuses anything but every shard of one plan, once. */
export function mergeLogs(logs: Group<Log>): LabEvent[] {
  requireOnePlan(logs);
  requireEveryShard(logs);
  const ordered = logs.toSorted((a, b) => shardOf(a).index - shardOf(b).index);
  const start: EventOf<'run.start'> = {
    ...Object.assign({}, ...ordered.map((log) => log.start)),
    startedAt: logs.map(({ start }) => start.startedAt).sort()[0] ?? '',
    shard: null,
    selected: (ordered.at(-1) ?? logs[0]).start.plan.cells.map(({ id }) => id),
  };
  const problems = ordered.flatMap((log) =>
    (log.end?.problems ?? ['The run did not end.']).map((text) =>
      log.start.shard ? `Shard ${nameOf(log)}: ${text}` : text,
    ),
  );
  const end: EventOf<'run.end'> = {
    type: 'run.end',
    ...Object.assign({}, ...ordered.map((log) => log.end)),
    durationMs: Math.max(...logs.map((log) => log.end?.durationMs ?? 0)),
    problems,
  };
  return [start, ...ordered.flatMap(({ cellEvents }) => cellEvents), end];
}

function requireOnePlan([first, ...rest]: Group<Log>): void {
  for (const log of rest) {
    const both = `${first.file} and ${log.file}`;
    if (log.start.version !== first.start.version) {
      throw new LabError(`${both} come from crosslab ${first.start.version} and ${log.start.version}.`, SAME_RUN);
    }
    if (log.start.plan.id !== first.start.plan.id) {
      throw new LabError(`${both} are shards of different plans: ${difference(first, log)}.`, SAME_RUN);
    }
    if (log.start.baseline?.startedAt !== first.start.baseline?.startedAt) {
      throw new LabError(`${both} were not judged against the same baseline.`, 'Give every shard the same --baseline.');
    }
    if (shardOf(log).total !== shardOf(first).total) {
      throw new LabError(`${both} are shards ${nameOf(first)} and ${nameOf(log)}.`, 'Give every shard the same N.');
    }
  }
}

function difference(...logs: Log[]): string {
  const ids = logs.flatMap(({ start }) => start.plan.cells.map(({ id }) => id));
  const unmatched = groupBy(ids, String).flatMap((group) => (group.length === 1 ? group : []));
  return unmatched.length > 0 ? `only one has ${listOf(unmatched, 3)}` : 'the cells are the same, but not their inputs';
}

function requireEveryShard(logs: Group<Log>): void {
  const twice = groupBy(logs, nameOf).find((group) => group.length > 1);
  if (twice) {
    const files = listOf(twice.map(({ file }) => file));
    throw new LabError(`Shard ${nameOf(twice[0])} is given more than once: ${files}.`, 'Give each shard once.');
  }
  const { total } = shardOf(logs[0]);
  const given = new Set(logs.map((log) => shardOf(log).index));
  const missing = Array.from({ length: Math.min(total, logs.length + NAMED_MISSING) }, (_, index) => index + 1)
    .filter((index) => !given.has(index))
    .map((index) => `${index}/${total}`);
  if (missing.length > 0) {
    const names = missing.join(', ') + (total > logs.length + NAMED_MISSING ? ' and more' : '');
    const subject = missing.length === 1 ? `Shard ${names} is` : `Shards ${names} are`;
    throw new LabError(`${subject} missing.`, 'Give the report folder of every shard.');
  }
  const selected = logs.flatMap(({ start }) => start.selected);
  const planned = new Set(logs[0].start.plan.cells.map(({ id }) => id));
  if (selected.length !== planned.size || unique(selected).filter((id) => planned.has(id)).length !== planned.size) {
    throw new LabError("The shards do not hold each of the plan's cells once.", SAME_RUN);
  }
}
