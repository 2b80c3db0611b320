/** Tells the files of a report from a user's own of the same name, which may well mention crosslab or its schemas. */
import { closeSync, openSync, readSync } from 'node:fs';
import { basename } from 'node:path';
import { EVENTS_SCHEMA, REPORT_SCHEMA } from '../contract/formats.ts';
import { LEASE_PREFIX } from './lease.ts';

export const DRAFT_PREFIX = '.crosslab-draft-';

const MARK = `<!--${REPORT_SCHEMA}-->`;
/** How each file starts, in every release, less its white space. */
const OPENINGS: Record<string, string> = {
  'events.jsonl': `{"type":"run.start","schema":"${EVENTS_SCHEMA}"`,
  'report.json': `{"schema":"${REPORT_SCHEMA}","version":`,
  'junit.xml': `<\\?xml[^>]*>${MARK}<testsuitesname="crosslab"`,
  'summary.md': `${MARK}##.{1,4}crosslab:`,
  'index.html': `<!doctypehtml>${MARK}`,
  'crosslab-compatibility.md': MARK,
  'crosslab-badge.svg': `${MARK}<svg`,
};

/** What a report folder holds, beside `artifacts/`. A folder is emptied in this order. */
export const REPORT_FILES: string[] = Object.keys(OPENINGS);

export function isReportFile(file: string): boolean {
  const [head, descriptor] = [Buffer.alloc(300), openSync(file, 'r')];
  readSync(descriptor, head);
  closeSync(descriptor);
  return new RegExp(`^${OPENINGS[basename(file)]}`).test(head.toString().replace(/\s/g, ''));
}

/** Whether a name is of a file that a report folder holds only while its run goes on, or after that was killed. */
export function isOfRunUnderWay(name: string): boolean {
  return name.startsWith(LEASE_PREFIX) || name.startsWith(DRAFT_PREFIX);
}
