import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import type { Cell, Report } from '../contract/report.ts';
import type { Group } from '../util/lists.ts';
import { readUserFile } from '../util/user-file.ts';
import { copyArtifact, hasArtifact } from './artifacts.ts';
import { buildReport } from './build.ts';
import { appendEvent, EVENTS_FILE, prepareFolder } from './folder.ts';
import { mergeLogs } from './merge.ts';
import { LOG_LIMIT, type Log, parseLog } from './read-log.ts';

/** Nothing is written until every shard has been read and found to belong. */
export async function mergeFolders([first, ...rest]: Group<string>, out: string): Promise<Report> {
  const logs: Group<Log> = [await readShard(first, out)];
  for (const path of rest) logs.push(await readShard(path, out));
  const events = mergeLogs(logs);

  await prepareFolder(out);
  for (const { file, cellEvents } of logs) {
    for (const event of cellEvents) if (event.type === 'cell.end') await bringArtifacts(event.cell, dirname(file), out);
  }
  for (const event of events) appendEvent(out, event);
  return buildReport(events);
}

async function readShard(path: string, out: string): Promise<Log> {
  const file = basename(path) === EVENTS_FILE ? path : join(path, EVENTS_FILE);
  if (!existsSync(file)) {
    throw new LabError(`${file}: no such file`, 'Give the folders that the shards were given as --out.');
  }
  if (existsSync(out) && realpathSync(out) === realpathSync(dirname(file))) {
    throw new LabError(`${out} is one of the folders to merge, and would be replaced.`, 'Choose another --out.');
  }
  return parseLog(await readUserFile(file, LOG_LIMIT), file);
}

/** A lost attachment changes no verdict, so it becomes a note. */
export async function bringArtifacts(cell: Cell, from: string, out: string): Promise<void> {
  if (!cell.artifacts) return;
  const kept = [];
  for (const artifact of cell.artifacts) {
    if (hasArtifact(from, artifact.path)) {
      await copyArtifact(from, out, artifact.path);
      kept.push(artifact);
    } else cell.notes.push(`The attachment "${artifact.label}" was not in its shard's folder.`);
  }
  cell.artifacts = kept;
}
