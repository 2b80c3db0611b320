/** Reads from the model's traffic which parts it used. As in the ladder, a part counts once its content came back. */

import type { Part, Skill, Subagent } from '../../../capability/subject.ts';
import type { Traffic } from '../../../lab/conversation/traffic.ts';
import { arrival, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { matchTools, toolNamed } from '../../../lab/evidence/names.ts';
import type { Call, OfferedTool } from '../../../model/dialect.ts';

/** The marker lines of a part's body that nothing else would put into a request. */
function ownLines(part: Skill | Subagent, parts: Part[], prompt: string): string[] {
  const others = parts.flatMap((other) => [
    'description' in other ? (other.description ?? '') : '',
    'body' in other && other !== part ? other.body : '',
  ]);
  const elsewhere = new SentText([prompt, part.id, ...others].join('\n'));
  return markerLines(part.body).filter((line) => !elsewhere.has(line));
}

/** Whether its use would show. One whose body only repeats other text is not. */
export function isObservable(part: Skill | Subagent, parts: Part[], prompt: string): boolean {
  return ownLines(part, parts, prompt).length > 0;
}

/** Some agents have the model call a tool from a script, or through one tool that takes its name. */
function toolsCalledBy({ name, namespace, args }: Call): OfferedTool[] {
  const inner =
    typeof args === 'string'
      ? [...args.matchAll(/\btools(?:\.|\[["'`])([\w-]+)(?:["'`]\])?\s*\(/g)].map(([, called = '']) => called)
      : typeof args.name === 'string' && 'arguments' in args
        ? [args.name]
        : [];
  return [{ name, ...(namespace && { namespace }) }, ...inner.map((called) => ({ name: called }))];
}

/** `tools` are part ids, such as `tool:server/name`. A server is used when one of its tools is. */
export function usedParts(
  traffic: Pick<Traffic, 'requests' | 'exchanges'>,
  parts: Part[],
  tools: string[],
  prompt: string,
): string[] {
  const texts = new Set(traffic.requests.flatMap(({ supplied }) => supplied.map(({ text }) => text)));
  const supplied = new SentText([...texts].join('\n'));
  const read = parts.filter((part) => {
    const lines = part.kind === 'skill' || part.kind === 'subagent' ? ownLines(part, parts, prompt) : [];
    return lines.length > 0 && arrival(lines, '', supplied).state !== 'absent';
  });

  const answered = traffic.exchanges.filter(({ request }) => request !== traffic.requests.at(-1));
  const called = answered.flatMap(({ answer }) => answer.calls.flatMap(toolsCalledBy));
  const wanted = tools.map((id) => ({ id, ...toolNamed(id.replace(/^tool:/, '')) }));
  // A bare name is one of the agent's own tools: every agent puts the server's name in front of a server's.
  const prefixed = called.filter(({ name, namespace }) => namespace || !wanted.some((tool) => tool.name === name));
  const distinct = [...new Map(prefixed.map((tool) => [`${tool.namespace}/${tool.name}`, tool])).values()];
  const matched = [...matchTools(wanted, distinct).keys()].flatMap(({ id, server }) => [id, `server:${server}`]);
  return [...new Set([...read.map(({ id }) => id), ...matched])];
}
