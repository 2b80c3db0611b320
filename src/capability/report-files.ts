import * as fs from 'node:fs';
import { join } from 'node:path';
import { isOfRunUnderWay, isReportFile, REPORT_FILES } from '../util/report-file.ts';

/** A folder's entries, less those of a report of ours. A report may lie in any folder, and must hide nothing else. */
export function withoutReport(
  dir: string,
  all: fs.Dirent[] = fs.readdirSync(dir, { withFileTypes: true }),
): fs.Dirent[] {
  return all.some((dirent) => isReport(dir, dirent)) ? all.filter((dirent) => !isPartOfReport(dir, dirent)) : all;
}

function isReport(dir: string, dirent: fs.Dirent): boolean {
  const { name } = dirent;
  if (!dirent.isFile()) return false;
  return isOfRunUnderWay(name) || (['events.jsonl', 'report.json'].includes(name) && isReportFile(join(dir, name)));
}

function isPartOfReport(dir: string, dirent: fs.Dirent): boolean {
  if (!dirent.isDirectory()) return REPORT_FILES.includes(dirent.name) || isOfRunUnderWay(dirent.name);
  return (
    dirent.name === 'artifacts' && fs.readdirSync(join(dir, dirent.name)).every((name) => /^[0-9a-f]{16}$/.test(name))
  );
}
