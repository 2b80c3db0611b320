import { stripVTControlCharacters } from 'node:util';
import { clip } from '../../util/text.ts';
import type { Traffic } from './traffic.ts';
import type { TurnOutput } from './transcript.ts';

const PIECE_LIMIT = 20_000;

/** What the model said and what its calls returned, then the agent's own output. A killed agent often has none. */
export function sessionLog(notes: string[], traffic: Traffic, output: TurnOutput | undefined): string {
  const answers = new Map(traffic.exchanges.map(({ request, answer }) => [request, answer]));
  const seen = new Set<string>();
  const pieces = notes.map((note): [string, string] => ['crosslab', note]);
  for (const request of traffic.requests) {
    for (const { role, callId, text } of request.supplied) {
      const key = `${callId}:${text}`;
      if (role !== 'tool' || seen.has(key)) continue;
      seen.add(key);
      pieces.push(['result', text]);
    }
    const { text = '', calls = [] } = answers.get(request) ?? {};
    pieces.push(['model', text]);
    for (const { name, args } of calls)
      pieces.push(['call', `${name} ${typeof args === 'string' ? args : JSON.stringify(args)}`]);
  }
  pieces.push(['stdout', output?.stdout ?? ''], ['stderr', output?.stderr ?? '']);
  return pieces
    .filter(([, text]) => text.trim())
    .map(([label, text]) => `[${label}] ${clip(stripVTControlCharacters(text).trim(), PIECE_LIMIT)}\n`)
    .join('');
}
