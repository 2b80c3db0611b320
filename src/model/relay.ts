import type { ServerResponse } from 'node:http';
import { type LabError, messageOf } from '../contract/errors.ts';
import { isRecord } from '../util/json.ts';
import { Redactor } from '../util/redact.ts';
import { clip } from '../util/text.ts';
import { type Budget, relayFault } from './budget.ts';
import type { Dialect, ModelRequest } from './dialect.ts';
import { errorIn, eventsIn, type ModelAnswer, readAnswer } from './replies.ts';
import type { Model } from './server.ts';
import type { UpstreamReply } from './upstream-reply.ts';

const CHARS_PER_TOKEN = 4;
/** A shorter key is a stand-in for a server that wants none, and hiding it would garble replies. */
const SECRET_LENGTH = 8;
/** The sandbox chooses the path, so only the completion endpoints are reachable with the key. */
const ENDPOINT =
  /^(\/v\d\w*)?(\/(?:messages|responses|chat\/completions|models\/[\w.-]+:(?:streamG|g)enerateContent))(?:\?(.*))?$/;
const PASSED_QUERY = /^(beta=true|alt=sse)$/;
/** Those that say how the body is to be read. Any that names the user, a session or a machine stays here. */
const PASSED_HEADER =
  /^(accept|user-agent|anthropic-(version|beta)|openai-beta|x-app|x-codex-beta-features|x-openai-internal-codex-responses-lite)$/;
/** From its last event or an error on, a stream is held back: the reply must be counted before the agent acts on it. */
const LAST_EVENT =
  /message_stop|response\.(completed|failed|incomplete)|\[DONE\]|"finish_?reason": ?"|"error"(?!: ?null)|event: ?error/i;
/** The request itself was at fault. The agent gets to see that, because some then try a plainer one. */
const REFUSED_AS_INVALID = [400, 413, 422];

export interface Upstream {
  /** With or without a version such as `/v1` at its end. */
  url: string;
  key: string;
  /** Set once it has refused the key. Nothing more is sent to it. */
  refusal?: LabError;
  /** Set once it has refused `max_tokens`, as OpenAI's newer models do. Other servers know no other name for it. */
  wantsNewLimit?: boolean;
}

export interface RelayOptions {
  upstream: Upstream;
  budget: Budget;
  /** Drops requests that are in flight. */
  signal?: AbortSignal | undefined;
  onAnswer?(answer: ModelAnswer, request: ModelRequest): void;
}

/** Passes an agent's requests to one upstream and adds the key, which the agent never sees. */
export function relay({ upstream, budget, signal, onAnswer }: RelayOptions): Model {
  const hide = new Redactor(upstream.key.length < SECRET_LENGTH ? [] : [upstream.key], '[key]').known;
  const { host } = new URL(upstream.url);

  return {
    async respond(request, response, dialect) {
      const url = addressOf(upstream.url, request.path);
      if (!url) return void response.writeHead(404).end();
      if (upstream.refusal) throw upstream.refusal;
      const bodyNow = () => JSON.stringify(withLimit(withUsage(request.body, dialect), upstream));
      const sent = bodyNow();
      const estimate = Math.ceil(sent.length / CHARS_PER_TOKEN);
      const settle = budget.book(estimate);

      const hungUp = new AbortController();
      response.once('close', () => hungUp.abort());
      const dropped = AbortSignal.any([hungUp.signal, ...(signal ? [signal] : [])]);
      const headers = headersFor(request, dialect, upstream.key);
      const { post } = await import('./upstream-reply.ts');
      const exchange = async (text: string) => passOn(await post(url, headers, text, dropped), response, hide);
      const reply = await exchange(sent)
        .then((first) => {
          upstream.wantsNewLimit ||= first.status === 400 && /max_tokens.*max_completion_tokens/s.test(first.body);
          return first.status === 400 && bodyNow() !== sent ? exchange(bodyNow()) : first;
        })
        .catch((error) => {
          if (dropped.aborted) return undefined;
          const cause = hide(messageOf(error.cause ?? error));
          throw relayFault(`${host} did not answer: ${cause}`, "Check the upstream's URL, and any proxy variables.");
        });
      if (!reply) return void response.destroy();

      const { status, type, body, rest } = reply;
      const events = eventsIn(type, body);
      const error = errorIn(events);
      if (status === 200 && events.length > 0 && error === undefined) {
        const answer = readAnswer(dialect, events);
        const written = answer.text.length + JSON.stringify(answer.calls).length;
        answer.usage ??= { input: estimate, output: Math.ceil(written / CHARS_PER_TOKEN) };
        settle(answer.usage);
        onAnswer?.(answer, request);
      } else if (!REFUSED_AS_INVALID.includes(status)) {
        const said = clip(hide(error ?? body).trim(), 300) || '(no text)';
        const fault = relayFault(`${host} answered ${status}: ${said}`, hintFor(status));
        if (status === 401 || status === 403) upstream.refusal = fault;
        throw fault;
      }
      if (!response.headersSent) response.writeHead(status, { 'content-type': hide(type) });
      response.end(rest);
    },
  };
}

function addressOf(base: string, path: string): string | undefined {
  const [, version = '', endpoint, query = ''] = ENDPOINT.exec(path) ?? [];
  if (!endpoint) return undefined;
  const url = new URL(base);
  const prefix = url.pathname.replace(/\/+$/, '');
  url.pathname = prefix + (/\/v\d\w*(\/|$)/.test(prefix) ? '' : version) + endpoint;
  url.search = [url.search.slice(1), ...query.split('&').filter((it) => PASSED_QUERY.test(it))]
    .filter(Boolean)
    .join('&');
  return url.href;
}

function headersFor({ headers }: ModelRequest, { provider }: Dialect, key: string): Record<string, string> {
  const passed = Object.entries(headers).flatMap(([name, it]) => (PASSED_HEADER.test(name) ? [[name, `${it}`]] : []));
  const credential = { anthropic: 'x-api-key', openai: 'authorization', gemini: 'x-goog-api-key' }[provider];
  const value = provider === 'openai' ? `Bearer ${key}` : key;
  return { ...Object.fromEntries(passed), 'content-type': 'application/json', [credential]: value };
}

/** A Chat Completions stream reports its tokens only when asked to. */
function withUsage(body: ModelRequest['body'], { api }: Dialect): ModelRequest['body'] {
  if (api !== 'chat' || !body.stream) return body;
  return {
    ...body,
    stream_options: { ...(isRecord(body.stream_options) && body.stream_options), include_usage: true },
  };
}

function withLimit(body: ModelRequest['body'], { wantsNewLimit }: Upstream): ModelRequest['body'] {
  const { max_tokens: limit, ...rest } = body;
  return wantsNewLimit && limit !== undefined ? { ...rest, max_completion_tokens: limit } : body;
}

/** Gives the agent a stream's events as they come. Returns the whole body, and the `rest` that the agent has not got. */
async function passOn(
  { status, type, pieces }: UpstreamReply,
  response: ServerResponse,
  hide: (text: string) => string,
) {
  let isFlowing = status === 200 && type.startsWith('text/event-stream');
  let [body, rest] = ['', ''];
  for await (const raw of pieces) {
    const piece = hide(raw);
    body += piece;
    isFlowing &&= !LAST_EVENT.test(piece);
    if (!isFlowing) rest += piece;
    else if (piece)
      (response.headersSent ? response : response.writeHead(status, { 'content-type': hide(type) })).write(piece);
  }
  return { status, type, body, rest };
}

function hintFor(status: number): string {
  if (status === 401 || status === 403) return 'Check the key.';
  if (status === 429) return 'Wait, lower --jobs, or check the quota.';
  if (status >= 500) return 'The fault is at the upstream. Try again later.';
  if (status >= 300 && status < 400) return 'Redirects are not followed. Give the final URL.';
  return "Check the upstream's URL and --model, or try again.";
}
