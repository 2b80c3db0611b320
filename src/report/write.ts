import * as fs from 'node:fs';
import { join } from 'node:path';
import type { Report } from '../contract/report.ts';
import { inertJson } from '../util/printable.ts';
import { DRAFT_PREFIX } from '../util/report-file.ts';
import { renderBadge } from './badge.ts';
import { renderCompatibility } from './compatibility.ts';
import { PAGE_FILE, removeReports, writeError } from './folder.ts';
import { renderPage } from './html/page.ts';
import { renderJunit } from './junit.ts';
import { renderMarkdown } from './markdown.ts';

/** One that has nothing to say of a report writes no file. report.json comes last, since it vouches for the rest. */
const RENDERERS: Record<string, (report: Report) => string | Buffer | undefined> = {
  'junit.xml': renderJunit,
  'summary.md': renderMarkdown,
  [PAGE_FILE]: renderPage,
  'crosslab-compatibility.md': renderCompatibility,
  'crosslab-badge.svg': renderBadge,
  'report.json': inertJson,
};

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
