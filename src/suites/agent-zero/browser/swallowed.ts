import type { Check } from '../../../contract/report.ts';
import { verdicts } from '../../../util/checks.ts';

const EMPTY_BLOCK = String.raw`\{(?:\s|//[^\n]*\n|/\*(?:(?!\*/)[^]){0,500}\*/)*\}`;
const EMPTY_CATCH = String.raw`\}\s*catch\s*(?:\([^()]*\)\s*)?${EMPTY_BLOCK}`;
const EMPTY_HANDLER = String.raw`\.catch\(\s*(?:\([^()]*\)|\w+)\s*=>\s*(?:${EMPTY_BLOCK}|undefined|null)\s*\)`;
const SWALLOWING = new RegExp(`${EMPTY_CATCH}|${EMPTY_HANDLER}`, 'g');

/** Places in a step file where a failure is caught and dropped, so that the step passes whatever happens. */
export function swallowedErrors(file: string, text: string): Check[] {
  let [line, counted] = [1, 0];
  return [...text.matchAll(SWALLOWING)].map(({ index }) => {
    line += text.slice(counted, index).split('\n').length - 1;
    counted = index;
    return verdicts('swallowed-error', `steps:${file}`, { file, line }).warn('A failure is caught here and dropped.', {
      hint: 'Let it through, or assert on it.',
    });
  });
}
