import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import { tail } from '../../../util/tail.ts';
import {
  BROKEN_LINE,
  type MockStep,
  type Play,
  SLOW_CHUNK_MS,
  SLOW_STREAM,
  stepsOf,
  TOOL_NAME,
  type ToolUse,
} from './streams.ts';

const BODY_LIMIT = 16 * 2 ** 20;
const MODELS = { object: 'list', data: ['gpt-5', 'gpt-5-mini'].map((id) => ({ id, object: 'model' })) };

const requestSchema = z.object({
  stream: z.literal(true),
  model: z.unknown().optional(),
  messages: z.array(z.object({ role: z.unknown() })).catch([]),
});

/** An OpenAI-style chat server that plays one stream, and adds each completion to `plays`. */
export function openAiServer(stream: string, plays: Play[]): Server {
  return createServer((request, response) => {
    const route = `${request.method} ${request.url?.split('?')[0]}`;
    if (route === 'GET /health') response.end('ok');
    else if (route === 'GET /v1/models') reply(response, 200, MODELS);
    else if (route !== 'POST /v1/chat/completions') reply(response, 404, { error: { message: `No route ${route}` } });
    else {
      complete(request, response, stream, plays).catch(() =>
        reply(response, 400, { error: { message: 'The body must be JSON of at most 16 MB, with "stream": true.' } }),
      );
    }
  });
}

function reply(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function complete(request: IncomingMessage, response: ServerResponse, stream: string, plays: Play[]) {
  const body = tail(request, BODY_LIMIT);
  await finished(request);
  const { model, messages } = requestSchema.parse(JSON.parse(body()));
  const again = stream === 'resume-session' || messages.some(({ role }) => role === 'assistant' || role === 'tool');
  const steps = again ? ['Hello ', 'again', '!'] : untilTools(stepsOf('oai', stream));
  const play: Play = { mock: 'oai', stream, steps, args: '', finished: false };
  plays.push(play);

  const send = (data: string) => response.write(`data: ${data}\n\n`);
  const chunk = (choice: object) =>
    send(
      JSON.stringify({
        id: 'chatcmpl-mock',
        object: 'chat.completion.chunk',
        model,
        choices: [{ index: 0, ...choice }],
      }),
    );
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  let finish = 'stop';
  for (const step of steps) {
    if (typeof step === 'string') chunk({ delta: { content: step } });
    else if ('broken' in step) send(BROKEN_LINE);
    else {
      for (const calls of toolDeltas(step.tools)) chunk({ delta: { tool_calls: calls } });
      finish = 'tool_calls';
    }
    if (stream === SLOW_STREAM) await delay(SLOW_CHUNK_MS);
    if (response.destroyed) return;
  }
  chunk({ delta: {}, finish_reason: finish });
  send('[DONE]');
  play.finished = true;
  response.end();
}

/** A completion ends at its tool calls: running them is the client's job. */
function untilTools(steps: MockStep[]): MockStep[] {
  const at = steps.findIndex((step) => typeof step === 'object' && 'tools' in step);
  return at < 0 ? steps : steps.slice(0, at + 1);
}

/** The calls' names, then their arguments in two halves. */
function toolDeltas(uses: ToolUse[]): object[][] {
  const fragment = (from: number, to?: number) =>
    uses.map(({ input }, index) => ({ index, function: { arguments: JSON.stringify(input).slice(from, to) } }));
  return [
    uses.map(({ id }, index) => ({ index, id, type: 'function', function: { name: TOOL_NAME, arguments: '' } })),
    fragment(0, 7),
    fragment(7),
  ];
}
