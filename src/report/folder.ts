import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { LabError, messageOf } from '../contract/errors.ts';
import type { LabEvent } from '../contract/events.ts';
import type { Report } from '../contract/report.ts';
import { endLease, otherLeases, takeLease } from '../util/lease.ts';
import { inertJson } from '../util/printable.ts';
import { DRAFT_PREFIX, isReportFile } from '../util/report-file.ts';
import { removeArtifacts } from './artifacts.ts';
import { renderBadge } from './badge.ts';
import { renderCompatibility } from './compatibility.ts';
import { renderPage } from './html/page.ts';
import { renderJunit } from './junit.ts';
import { renderMarkdown } from './markdown.ts';

export const EVENTS_FILE = 'events.jsonl';
export const PAGE_FILE = 'index.html';

/** One that has nothing to say of a report writes no file. report.json comes last and goes first: it vouches for the rest. */
const RENDERERS: Record<string, (report: Report) => string | Buffer | undefined> = {
  'junit.xml': renderJunit,
  'summary.md': renderMarkdown,
  [PAGE_FILE]: renderPage,
  'crosslab-compatibility.md': renderCompatibility,
  'crosslab-badge.svg': renderBadge,
  'report.json': inertJson,
};
const CLAIM_TRIES = 6;

/**
 * Makes the folder, takes it for this process, and empties it of an earlier run. Whatever crosslab did not write is left
 * alone.
 */
export async function prepareFolder(dir: string): Promise<void> {
  try {
    fs.mkdirSync(dir, { recursive: true });
    await claim(dir);
    for (const name of [EVENTS_FILE, ...Object.keys(RENDERERS)]) refuseForeign(join(dir, name));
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

/** Writes every format, or none: a report that is left behind must not disagree with the exit code. */
export function writeReports(dir: string, report: Report): void {
  const attempt = (name: string, work: (draft: string) => void) => {
    try {
      work(join(dir, DRAFT_PREFIX + name));
    } catch (error) {
      removeReports(dir);
      throw writeError(join(dir, name), error);
    }
  };
  const drafted = Object.entries(RENDERERS).flatMap(([name, render]) => {
    const text = render(report);
    if (text === undefined) return [];
    attempt(name, (draft) => fs.writeFileSync(draft, text));
    return name;
  });
  for (const name of drafted) attempt(name, (draft) => fs.renameSync(draft, join(dir, name)));
}

function removeReports(dir: string): void {
  for (const name of Object.keys(RENDERERS).reverse()) {
    for (const file of [join(dir, name), join(dir, DRAFT_PREFIX + name)])
      if (fs.lstatSync(file, { throwIfNoEntry: false })?.isFile()) fs.rmSync(file);
  }
}

function writeError(path: string, error: unknown): LabError {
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
