import { appendFileSync, lstatSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { LabError, messageOf } from '../contract/errors.ts';
import type { LabEvent } from '../contract/events.ts';
import { EVENTS_SCHEMA, REPORT_SCHEMA } from '../contract/formats.ts';
import type { Report } from '../contract/report.ts';
import { inertJson } from '../util/printable.ts';
import { removeArtifacts } from './artifacts.ts';
import { renderBadge } from './badge.ts';
import { renderCompatibility } from './compatibility.ts';
import { renderPage } from './html/page.ts';
import { renderJunit } from './junit.ts';
import { renderMarkdown } from './markdown.ts';

export const EVENTS_FILE = 'events.jsonl';
export const PAGE_FILE = 'index.html';

/** One that has nothing to say of a report writes no file. */
const RENDERERS: Record<string, (report: Report) => string | Buffer | undefined> = {
  'report.json': inertJson,
  'junit.xml': renderJunit,
  'summary.md': renderMarkdown,
  [PAGE_FILE]: renderPage,
  'crosslab-compatibility.md': renderCompatibility,
  'crosslab-badge.svg': renderBadge,
};

/** Each file of ours names its schema within this many bytes. */
const SIGNATURE_BYTES = 300;

/** Makes the folder and empties it of an earlier run. Whatever crosslab did not write is left alone. */
export async function prepareFolder(dir: string): Promise<void> {
  const files = [EVENTS_FILE, ...Object.keys(RENDERERS)].map((name) => join(dir, name));
  try {
    mkdirSync(dir, { recursive: true });
    for (const file of files) await refuseForeign(file);
    for (const file of files) rmSync(file, { force: true });
    await removeArtifacts(dir);
    writeFileSync(join(dir, EVENTS_FILE), '');
  } catch (error) {
    throw error instanceof LabError ? error : writeError(dir, error);
  }
}

export function appendEvent(dir: string, event: LabEvent): void {
  const file = join(dir, EVENTS_FILE);
  try {
    appendFileSync(file, `${JSON.stringify(event)}\n`);
  } catch (error) {
    throw writeError(file, error);
  }
}

/** Writes every format, or none: a report that is left behind must not disagree with the exit code. */
export function writeReports(dir: string, report: Report): void {
  for (const [name, render] of Object.entries(RENDERERS)) {
    const text = render(report);
    try {
      if (text !== undefined) writeFileSync(join(dir, name), text);
    } catch (error) {
      for (const written of Object.keys(RENDERERS).map((name) => join(dir, name))) {
        if (lstatSync(written, { throwIfNoEntry: false })?.isFile()) rmSync(written);
      }
      throw writeError(join(dir, name), error);
    }
  }
}

function writeError(path: string, error: unknown): LabError {
  const full = ['ENOSPC', 'EDQUOT', 'EFBIG'].includes((error as NodeJS.ErrnoException).code ?? '');
  const hint = full ? 'Free some space, or choose another --out.' : 'Name a folder that you may write to as --out.';
  return new LabError(`Could not write ${path}: ${messageOf(error)}`, hint);
}

async function refuseForeign(file: string): Promise<void> {
  const info = lstatSync(file, { throwIfNoEntry: false });
  if (!info || (info.isFile() && (info.size === 0 || (await isSigned(file))))) return;
  throw new LabError(
    `${file} was not written by crosslab, so it is not replaced.`,
    'Move it, or choose another --out.',
  );
}

async function isSigned(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(SIGNATURE_BYTES)).finally(() => handle.close());
  return buffer.includes(REPORT_SCHEMA) || buffer.includes(EVENTS_SCHEMA);
}
