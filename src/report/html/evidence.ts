/** Evidence on the page. Pieces of requests are set as turns of a conversation, and all else as logs. */
import type { Evidence } from '../../contract/report.ts';
import { spans } from '../excerpt.ts';
import type { Result } from '../grid.ts';
import { type Markup, markup } from '../markup.ts';
import { showsProof } from '../proof.ts';
import { indentedJson } from './indent.ts';

/** The label of a call's result. The call itself is not recorded, but for these parts `used` can have made only one. */
const RESULT = /^What came back/;
const CALLS = new Map([
  ['skill', 'Asks for the skill'],
  ['tool', 'Calls the tool'],
  ['subagent', 'Hands a task to'],
  ['shell', 'Asks to run'],
]);

export function conversation({ cell, check }: Result): Markup | false {
  const [, kind = '', name] = /^(\w+):(.*)/s.exec(check.part) ?? [];
  const call = showsProof(cell) && check.id === 'used' && CALLS.get(kind);
  const agent = cell.framework ?? 'The agent';
  const sent = check.evidence.filter(isRequest);
  const firstResult = sent.find(({ label }) => RESULT.test(label));
  const asking = markup`<p class="turn asks"><b>The model to ${agent}</b>${call} <code>${name}</code></p>`;
  const turns = sent.map(
    (item) =>
      markup`${call && item === firstResult && asking}<figure class="turn"><figcaption><b>${agent} to the model</b> ${item.label}</figcaption>${text(item)}</figure>`,
  );
  return sent.length > 0 && markup`<div class="conversation">${turns}</div>`;
}

export function isRequest({ kind }: Evidence): boolean {
  return kind === 'request';
}

export function logs(evidence: Evidence[]): Markup[] {
  return evidence.map((item) => markup`<figure><figcaption>${item.label}</figcaption>${text(item)}</figure>`);
}

function text(evidence: Evidence): Markup {
  const [before = '', marked, after = ''] = isRequest(evidence) ? indentedJson(spans(evidence)) : spans(evidence);
  const content =
    evidence.kind === 'diff' && !marked
      ? (before + after).split(/(?<=\n)/).map(diffLine)
      : markup`${before}${marked && markup`<mark>${marked}</mark>`}${after}`;
  return markup`<pre tabindex="0">\n${content}</pre>`;
}

function diffLine(line: string): Markup {
  if (/^(\+\+\+ |--- |@@)/.test(line)) return markup`<span class="muted">${line}</span>`;
  if (line.startsWith('+')) return markup`<ins>${line}</ins>`;
  return line.startsWith('-') ? markup`<del>${line}</del>` : markup`${line}`;
}
