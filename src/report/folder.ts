import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import type { LabEvent } from '../contract/events.ts';
import { endLease, otherLeases, takeLease } from '../util/lease.ts';
import { DRAFT_PREFIX, isReportFile, REPORT_FILES } from '../util/report-file.ts';
import { removeArtifacts } from './artifacts.ts';

export const EVENTS_FILE = 'events.jsonl';
export const PAGE_FILE = 'index.html';

const CLAIM_TRIES = 6;

/**
 * Makes the folder, takes it for this process, and empties it of an earlier run. Whatever crosslab did not write is left
 * alone.
 */
export async function prepareFolder(dir: string): Promise<void> {
  try {
    fs.mkdirSync(dir, { recursive: true });
    await claim(dir);
    for (const name of REPORT_FILES) refuseForeign(join(dir, name));
    removeReports(dir);
    await removeArtifacts(dir);
    fs.rmSync(join(dir, EVENTS_FILE), { force: true });
    fs.writeFileSync(join(dir, EVENTS_FILE), '');
  } catch (error) {
    throw error instanceof LabError ? error : writeError(dir, error);
  }
}

/** Two runs that come at the same moment see each other. Both step back, and the one that returns first has it. */
async function claim(dir: string): Promise<void> {
  for (let tries = 1; ; tries++) {
    takeLease(dir);
    const [other] = otherLeases(dir);
    if (!other) return;
    endLease(dir);
    if (tries === CLAIM_TRIES)
      throw new LabError(
        `Another run of crosslab, process ${other.pid}, is writing to ${dir}.`,
        'Wait for it to end, or choose another --out.',
      );
    await delay(Math.random() * 100);
  }
}

export function appendEvent(dir: string, event: LabEvent): void {
  const file = join(dir, EVENTS_FILE);
  try {
    fs.appendFileSync(file, `${JSON.stringify(event)}\n`);
  } catch (error) {
    throw writeError(file, error);
  }
}

/** Leaves the log. report.json goes first, since it vouches for the rest. */
export function removeReports(dir: string): void {
  for (const name of REPORT_FILES.filter((each) => each !== EVENTS_FILE)) {
    for (const file of [join(dir, name), join(dir, DRAFT_PREFIX + name)])
      if (fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) fs.rmSync(file);
  }
}

export function writeError(path: string, error: unknown): LabError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException).code ?? '');
  const hint = full ? 'Free some space, or choose another --out.' : 'Name a folder that you may write to as --out.';
  return new LabError(`Could not write ${path}: ${messageOf(error)}`, hint);
}

function refuseForeign(file: string): void {
  const info = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!info || (info.isFile() && (info.size === 0 || isReportFile(file)))) return;
  throw new LabError(
    `${file} was not written by crosslab, so it is not replaced.`,
    'Move it, or choose another --out.',
  );
}
