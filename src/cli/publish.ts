import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import type { Report } from '../contract/report.ts';
import { PAGE_FILE } from '../report/folder.ts';
import { renderChanges, renderReport } from '../report/terminal/final.ts';
import { writeReports } from '../report/write.ts';
import { inertJson } from '../util/printable.ts';
import { screenOf } from './display.ts';
import { tellGitHub } from './github.ts';

export interface Destination {
  /** Without it, nothing is written. */
  out?: string | undefined;
  json?: boolean | undefined;
  /** Writes the report folder, but prints nothing. */
  quiet?: boolean | undefined;
  /** Prints the comparison, and not the results that it is of. */
  changesOnly?: boolean;
}

/** Writes and prints a report, and sets the exit code. If it cannot be written it is still printed, and then throws. */
export function publish(report: Report, { out, json, quiet, changesOnly }: Destination): void {
  let failure: LabError | undefined;
  try {
    if (out !== undefined) writeReports(out, report);
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    failure = error;
  }
  const shown: Report = failure ? { ...report, exitCode: 2, problems: [...report.problems, failure.message] } : report;
  if (!quiet) {
    const page = failure || out === undefined ? undefined : join(out, PAGE_FILE);
    const render = changesOnly ? renderChanges : renderReport;
    process.stdout.write(json ? inertJson(shown) : render(shown, screenOf(process.stdout), page));
  }
  tellGitHub(shown, quiet ? undefined : json ? process.stderr : process.stdout);
  process.exitCode = shown.exitCode;
  if (failure) throw failure;
}
