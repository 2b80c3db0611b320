import type { Server } from '../../capability/subject.ts';
import { namedFiles } from './prepare-steps.ts';

/** Whether the author's entry needs the subject's folder to be its working folder. */
export function startsInSubject(part: Server): boolean {
  const words = [part.command ?? '', ...part.args];
  const isRooted = (word: string) => /^\$\{(\w*PLUGIN_ROOT|extensionPath)\}/.test(word);
  const relative = {
    ...part,
    command: isRooted(part.command ?? '') ? '' : (part.command ?? ''),
    args: part.args.filter((word) => !isRooted(word)),
  };
  return part.cwd !== undefined || !words.some(isRooted) || namedFiles(relative).length > 0;
}
