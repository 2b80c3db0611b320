/** One request to a real provider, through the user's proxy if they have one. */
import { EnvHttpProxyAgent, fetch } from 'undici';
import { LabError } from '../contract/errors.ts';
import { isLoopback } from '../util/loopback.ts';

const REPLY_LIMIT = 64 * 2 ** 20;

export interface UpstreamReply {
  status: number;
  type: string;
  /** Its body, in pieces that each end with a line. A key holds no line break, so it never lies across two. */
  pieces: AsyncIterable<string>;
}

/** It reads HTTPS_PROXY, HTTP_PROXY and NO_PROXY. */
let proxies: EnvHttpProxyAgent | undefined;

export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<UpstreamReply> {
  // A proxy would take a loopback address for its own.
  const isDirect = isLoopback(new URL(url).hostname);
  if (!isDirect) proxies ??= new EnvHttpProxyAgent();
  const reply = await fetch(url, {
    method: 'POST',
    headers,
    body,
    signal,
    redirect: 'manual',
    ...(!isDirect && { dispatcher: proxies }),
  });
  return {
    status: reply.status,
    type: reply.headers.get('content-type') ?? 'application/json',
    pieces: wholeLines(reply.body ?? []),
  };
}

async function* wholeLines(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): AsyncIterable<string> {
  const decoder = new TextDecoder();
  let [size, rest] = [0, ''];
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > REPLY_LIMIT) throw new LabError(`its reply is over ${REPLY_LIMIT / 2 ** 20} MB`);
    const text = decoder.decode(chunk, { stream: true });
    const end = text.lastIndexOf('\n') + 1;
    if (end > 0) yield rest + text.slice(0, end);
    rest = (end > 0 ? '' : rest) + text.slice(end);
  }
  yield rest + decoder.decode();
}
