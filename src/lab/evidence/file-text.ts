import { records } from '../../model/dialect.ts';
import { asRecord, parseJson } from '../../util/json.ts';

const LINES_SOUGHT = 20;
/** Agents cut long lines. */
const LINE_START = 200;
/** What agents put in front of each line of a file: `12→`, `12: `, `12. `, `12| `, `12 | ` or a tab. */
const LINE_NUMBER = /^\s*\d+([→\t:.]| ?\|) ?/;

/**
 * Whether a tool's result shows a file. Only whole lines count, so that a refusal which happens to use the file's words
 * is not taken for it. Undefined for a file with no text, which no result could show.
 */
export function showsFile(result: string, content: string): boolean | undefined {
  const key = (line: string) => line.trim().slice(0, LINE_START);
  const sought = content.includes('\0') ? [] : content.split('\n').map(key).filter(Boolean).slice(0, LINES_SOUGHT);
  if (sought.length === 0) return undefined;
  const shown = new Set(result.split('\n').flatMap((line) => [key(line), key(line.replace(LINE_NUMBER, ''))]));
  // A notebook is shown as its cells, not as its JSON.
  const cells = records(asRecord(parseJson(content)).cells).map(({ source }) => [source].flat().join('').trim());
  return sought.some((line) => shown.has(line)) || cells.some((source) => source !== '' && result.includes(source));
}
