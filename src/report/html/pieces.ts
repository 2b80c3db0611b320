import type { Cell, Check } from '../../contract/report.ts';
import { unique } from '../../util/lists.ts';
import { locationOf } from '../findings.ts';
import type { Result } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { GLYPHS, isRed, isRemarkable, type Mark, outcomeOf, WORDS } from '../outcome.ts';
import { STANDINGS, type Standing } from '../standing.ts';

/** Without a `label` it is for the eye alone, and words must stand beside it. */
export function sign(mark: Mark, label?: string): Markup {
  const role = label ? markup`role="img" aria-label="${label}"` : markup`aria-hidden="true"`;
  return markup`<span class="sign ${mark}" ${role}>${GLYPHS[mark]}</span>`;
}

export function badge(standing: Standing): Markup {
  const { mark, word } = STANDINGS[standing];
  return markup`<span class="badge ${mark}">${sign(mark)}<span class="word">${word}</span></span>`;
}

/** For the filters: which agent an element is about. One with no agent shows under every choice. */
export function ofAgent(framework: string | null): Markup | false {
  return framework !== null && markup` data-agent="${agentKey(framework)}"`;
}

export function agentKey(framework: string): string {
  return framework.replace(/\s/g, '_');
}

/** For the filters: the words that find these results, and their level: 2 for a failure, 1 for a warning. */
export function findable(results: Result[], ...more: string[]): Markup {
  const words = results.flatMap(({ check }) =>
    check.status === 'pass'
      ? []
      : [check.id, check.cause, WORDS[outcomeOf(check)], check.message, check.hint, check.expected],
  );
  const text = unique([...more, ...words, ...results.map(({ check }) => locationOf(check))]).join(' ');
  const outcomes = results.map(({ check }) => outcomeOf(check));
  const level = outcomes.some(isRed) ? 2 : outcomes.some(isRemarkable) ? 1 : 0;
  return markup` data-words="${text}" data-level="${level}"`;
}

/** Text in which what stands between backticks is set as code. */
export function prose(text: string): Markup {
  return markup`${text.split(/(`[^`\n]+`)/).map((piece, index) => (index % 2 ? markup`<code>${piece}</code>` : piece))}`;
}

export function field(label: string, content: Markup | string | false | undefined): Markup | false {
  const shown = typeof content === 'string' ? prose(content) : content;
  return Boolean(content) && markup`<p class="field"><b>${label}</b><span>${shown}</span></p>`;
}

/** What to do about a check. */
export function advice(check: Check): Markup {
  const file = locationOf(check);
  return markup`${field('What to do', check.hint)}${field('File', file && markup`<code>${file}</code>`)}${field('Expected', check.expected)}${field('Mode', check.mode)}`;
}

export function rerun({ rerun }: Cell): Markup | false {
  const copy = markup`<button type="button" class="copy scripted">Copy command</button>`;
  return field('Rerun', markup`<span class="command"><code>${rerun}</code>${copy}</span>`);
}

export function shareButton(id: string): Markup {
  return markup`<button type="button" class="share scripted" value="${id}">Copy link</button>`;
}
