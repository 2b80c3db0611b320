// Apart from the schemas, so that a command which only writes reports need not load zod.
export const REPORT_SCHEMA = 'crosslab.report.v1';
export const EVENTS_SCHEMA = 'crosslab.events.v1';

/** What a report folder holds, beside `artifacts/`. */
export const REPORT_FILES: string[] = [
  ...['events.jsonl', 'report.json', 'junit.xml', 'summary.md', 'index.html'],
  ...['crosslab-compatibility.md', 'crosslab-badge.svg'],
];
