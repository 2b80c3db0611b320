import { join } from 'node:path';
import type { Part, Subject } from '../../../capability/subject.ts';
import type { Check, Evidence } from '../../../contract/report.ts';
import type { Transcript } from '../../../lab/conversation/transcript.ts';
import { normalize } from '../../../lab/evidence/names.ts';
import { evidence, type Verdicts, verdicts } from '../../../util/checks.ts';
import { displayPath } from '../../../util/paths.ts';

/** What every check of a cell needs to word its verdict. */
export class Judge {
  /** The framework's name. */
  readonly agent: string;
  readonly #subject: Subject;

  constructor(agent: string, subject: Subject) {
    this.agent = agent;
    this.#subject = subject;
  }

  /** `id` stands in for the part's own where the check is on one of a server's tools. */
  on(check: string, part: Part, id = part.id): Verdicts {
    return verdicts(check, id, locationIn(this.#subject, part));
  }

  /** The rungs above one that did not pass. */
  notReached(below: Check, checks: string[], part: Part, id = part.id): Check[] {
    const message = `Not reached, since \`${below.id}\` did not pass${below.part === id ? '' : ` for ${below.part}`}.`;
    return checks.map((check) => this.on(check, part, id).skip(message, { cause: 'not-reached' }));
  }

  /** `listsAny`: whether the agent gave a description for anything of this kind. */
  described(on: Verdicts, written: string | undefined, sent: string | undefined, listsAny: boolean): Check {
    if (!listsAny) return on.skip(`${this.agent} lists these without descriptions.`);
    if (!written?.trim())
      return on.warn('It has no description.', { hint: 'Write one: it is all that a model goes by in choosing it.' });
    const [whole, arrived] = [normalize(written), normalize(sent ?? '')];
    if (whole ? arrived.includes(whole) : sent?.includes(written.trim()))
      return on.pass('Its description arrived whole.');
    const seen = evidence('request', 'The description as sent', sent?.split('\n- ', 1)[0] ?? '', 1200);
    return whole && arrived.includes(whole.slice(0, 20))
      ? on.warn(`${this.agent} cut its description of ${written.length} characters.`, {
          hint: 'Shorten it, and put the words that should trigger it first.',
          evidence: seen,
        })
      : on.warn(`${this.agent} sent its name without its description.`, {
          hint: 'Agents drop descriptions that they cannot parse, and those past their budget for the whole list.',
          evidence: seen,
        });
  }
}

export function locationIn(
  { root, origins }: Subject,
  { file, line }: { file: string; line?: number | undefined },
): Check['location'] {
  return { file: origins?.[file] ?? displayPath(join(root, file)), ...(line && { line }) };
}

/** The lines of the agent's stderr that mention any of `words`. */
export function stderrAbout({ complaints }: Transcript, ...words: (string | undefined)[]): Evidence[] {
  const lines = complaints.split('\n').filter((line) => words.some((word) => word && line.includes(word)));
  return evidence('stderr', "The agent's stderr", [...new Set(lines)].join('\n'), 1500);
}

/** All that the agent printed that is its own. */
export function outputOf({ stdout, complaints }: Transcript, limit?: number): Evidence[] {
  return evidence('stderr', "The agent's output", `${stdout}\n${complaints}`.trim(), limit);
}

export const NOTHING_TO_SEEK = 'It has no text of its own that could be looked for in a request.';
