import { appendFileSync } from 'node:fs';
import { messageOf } from '../contract/errors.ts';
import type { Report } from '../contract/report.ts';
import { renderAnnotations } from '../report/annotations.ts';
import { renderMarkdown } from '../report/markdown.ts';
import { nearestWith, pathWithin } from '../util/paths.ts';
import { oneLine } from '../util/printable.ts';

/** Under GitHub Actions, adds the report to the job's summary, and writes annotations to `log`. */
export function tellGitHub(report: Report, log: NodeJS.WriteStream | undefined): void {
  const { GITHUB_STEP_SUMMARY } = process.env;
  if (log) annotate(report, log);
  try {
    if (GITHUB_STEP_SUMMARY) appendFileSync(GITHUB_STEP_SUMMARY, `\n${renderMarkdown(report)}`);
  } catch (error) {
    // As inside a container that was handed the variable but not the file. The verdict stands.
    log?.write(`Could not write the job summary: ${oneLine(messageOf(error))}\n`);
  }
}

export function annotate(report: Report, log: NodeJS.WriteStream): void {
  const { GITHUB_ACTIONS, GITHUB_WORKSPACE = '.' } = process.env;
  if (GITHUB_ACTIONS !== 'true') return;
  const root = nearestWith('.git', '.') ?? GITHUB_WORKSPACE;
  log.write(renderAnnotations(report, (file) => pathWithin(root, file)));
}
