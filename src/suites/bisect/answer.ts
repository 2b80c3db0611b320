/** What `bisect` tells its user. */
import { oneLine, printable } from '../../util/printable.ts';
import { grouped, plural } from '../../util/text.ts';
import type { RequestDiff } from './request-diff.ts';
import { type Bracket, type Skipped, stepsFor } from './search.ts';
import type { Span } from './span.ts';
import type { Change } from './verdicts.ts';

export interface ShownChange extends Bracket {
  subject: string;
  part: string;
  /** What the worse side's check said. */
  message: string | undefined;
}

/** What `--json` prints. docs/versions.md describes each field. */
export interface Answer extends Bracket {
  framework: string;
  changes: ShownChange[];
  elsewhere: ShownChange[];
  skipped: Skipped[];
  tried: string[];
  notes: string[];
  requests: Omit<RequestDiff, 'patch'> & { file: string };
}

export function shownChange({ good, bad }: Change): ShownChange {
  const { subject, part, message } = good.rank > bad.rank ? good : bad;
  return { subject, part, good: good.verdict, bad: bad.verdict, message };
}

export function announcement({ ends, between }: Span, name: string, megabytes: number | undefined): string {
  const runs = 2 + stepsFor(between.length);
  const size = megabytes ? `, about ${megabytes} MB each on disk, or ${grouped(runs * megabytes)} MB in all` : '';
  return [
    `${ends.good} and ${ends.bad} have ${plural(between.length, 'release')} between them.`,
    `This will download up to ${runs} releases of ${name}${size}, and more if some must be stepped over.`,
    'Those in the cache are used from there. The others are kept three at a time, and deleted at the end.',
  ].join(' ');
}

export function renderAnswer({ framework, good, bad, changes, elsewhere, skipped, notes, requests }: Answer): string {
  const manySubjects = new Set([...changes, ...elsewhere].map(({ subject }) => subject)).size > 1;
  const row = (it: ShownChange) => `  ${manySubjects ? `${it.subject} ` : ''}${it.part}: ${it.good} → ${it.bad}`;
  const blocks = [
    [
      `The verdict changes between ${framework} ${good} (good) and ${bad} (bad).`,
      ...changes.flatMap((it) => [row(it), ...(it.message ? [`    ${oneLine(it.message)}`] : [])]),
    ],
    skipped.length > 0 && [
      `Stepped over, so the change may lie in ${skipped.length > 1 ? 'any of these' : 'this one'}:`,
      ...skipped.map(({ version, reason }) => `  ${version}: ${oneLine(reason)}`),
    ],
    elsewhere.length > 0 && [
      'These differ between your two ends, and change at another release. --part follows one of them:',
      ...elsewhere.map(row),
    ],
    notes.length > 0 && notes,
    requests.added + requests.removed === 0
      ? ['The two sent the model the same texts and tools.']
      : [
          `What the model was sent: ${plural(requests.removed, 'line')} only in ${good} (-), ${grouped(requests.added)} only in ${bad} (+).`,
          ...requests.excerpt.map((line) => `  ${line}`),
          `The whole diff: ${requests.file}`,
        ],
  ];
  return `${printable(blocks.flatMap((lines) => (lines ? lines.join('\n') : [])).join('\n\n'))}\n`;
}
