import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import type { Report } from '../contract/report.ts';
import { PAGE_FILE, writeReports } from '../report/folder.ts';
import { renderReport } from '../report/terminal/final.ts';
import { inertJson } from '../util/printable.ts';
import { screenOf } from './display.ts';
import { tellGitHub } from './github.ts';

export interface Destination {
  out: string;
  json?: boolean | undefined;
  /** Writes the report folder, but prints nothing. */
  quiet?: boolean | undefined;
}

/** Writes and prints a report, and sets the exit code. If it cannot be written it is still printed, and then throws. */
export function publish(report: Report, { out, json, quiet }: Destination): void {
  let failure: LabError | undefined;
  try {
    writeReports(out, report);
  } catch (error) {
    if (!(error instanceof LabError)) throw error;
    failure = error;
  }
  const shown: Report = failure ? { ...report, exitCode: 2, problems: [...report.problems, failure.message] } : report;
  if (!quiet) {
    const page = failure ? undefined : join(out, PAGE_FILE);
    process.stdout.write(json ? inertJson(shown) : renderReport(shown, screenOf(process.stdout), page));
  }
  tellGitHub(shown, quiet ? undefined : json ? process.stderr : process.stdout);
  process.exitCode = shown.exitCode;
  if (failure) throw failure;
}
