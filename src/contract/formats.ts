// Apart from the schemas, so that a command which only writes reports need not load zod.
export const REPORT_SCHEMA = 'crosslab.report.v1';
export const EVENTS_SCHEMA = 'crosslab.events.v1';
