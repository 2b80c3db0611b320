import { existsSync, realpathSync } from 'node:fs';
import { LabError } from '../contract/errors.ts';
import type { Baseline } from '../contract/events.ts';
import type { Report } from '../contract/report.ts';
import { buildReport } from './build.ts';
import { baselineOf } from './compare/baseline.ts';
import { appendEvent, prepareFolder } from './folder.ts';
import { bringArtifacts } from './merge-folders.ts';
import { eventsIn, folderOf, readReport } from './read-report.ts';

export function isSameFolder(a: string, b: string): boolean {
  return existsSync(a) && existsSync(b) && realpathSync(a) === realpathSync(b);
}

export async function readBaseline(dir: string): Promise<Baseline> {
  const log = await readReport(dir);
  return baselineOf(dir, buildReport(eventsIn(log)), log.start.plan.cells);
}

/** The new report, judged against the old. With `out`, its log and attachments are put there. */
export async function compareFolders(oldPath: string, newPath: string, out: string | undefined): Promise<Report> {
  const [oldDir, newDir] = [folderOf(oldPath), folderOf(newPath)];
  const baseline = await readBaseline(oldDir);
  const log = await readReport(newDir);
  const events = eventsIn({ ...log, start: { ...log.start, baseline } });
  if (out !== undefined) {
    if (isSameFolder(out, oldDir) || isSameFolder(out, newDir))
      throw new LabError(`${out} is one of the folders to compare, and would be replaced.`, 'Choose another --out.');
    await prepareFolder(out);
    for (const event of events) {
      if (event.type === 'cell.end') await bringArtifacts(event.cell, newDir, out);
      appendEvent(out, event);
    }
  }
  return buildReport(events);
}
