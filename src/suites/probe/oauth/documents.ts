/** Fetches metadata from addresses that the server under test chose, and so cannot be trusted. */

import type { ServerSpec } from '../../../install/servers.ts';
import { endpointOf, isSandboxUrl } from '../../../mcp/connect.ts';
import { BadResponse, MAX_REDIRECTS, mediaType, readBody, sendOnce } from '../../../mcp/http.ts';
import { failureOf } from '../../../mcp/http-wire.ts';
import { tenths } from '../../../mcp/session.ts';
import { describeFailure } from '../../../mcp/wire.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { isRecord, parseJson } from '../../../util/json.ts';
import { isLoopback } from '../../../util/loopback.ts';

const DOCUMENT_LIMIT = 2 ** 20;
const DOCUMENT_MS = 10_000;
const REDIRECTS = [301, 302, 303, 307, 308];

export interface MetadataDocument {
  url: string;
  fields: Record<string, unknown>;
  mediaType: string;
}

export interface MissingDocument {
  url: string;
  /** Follows the URL, in a sentence. */
  why: string;
  /** Set if the trouble may be ours, or may pass, so that the document may be there all the same. */
  isUncertain: boolean;
}

/** The first of several addresses that held the document, and what became of those before it. */
export interface DocumentSearch {
  found: MetadataDocument | undefined;
  missed: MissingDocument[];
}

/** Plain HTTP to another host would let a server aim the probe at whatever the user's network holds. */
export function mayFetch(url: URL, server: URL): boolean {
  if (url.username || url.password || !/^https?:$/.test(url.protocol)) return false;
  if (url.origin === server.origin) return true;
  return isLoopback(url.hostname) ? isLoopback(server.hostname) : url.protocol === 'https:';
}

export function withoutToken(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => name.toLowerCase() !== 'authorization'));
}

export class DocumentReader {
  readonly #server: URL;
  /** For the server's own origin, where a gateway may need them. */
  readonly #headers: Record<string, string>;
  readonly #sandbox: Sandbox | undefined;
  readonly #deadline: number;
  readonly #signal: AbortSignal;

  constructor({ url = '', headers }: ServerSpec, sandbox: Sandbox | undefined, deadline: number, signal: AbortSignal) {
    this.#server = new URL(url);
    this.#headers = withoutToken(headers);
    // A server that was started on this machine shares its network.
    this.#sandbox = sandbox?.info.kind === 'host' ? undefined : sandbox;
    this.#deadline = deadline;
    this.#signal = signal;
  }

  /** A document with none of `marks` among its fields is something else, such as a site's answer to every path. */
  async search(urls: string[], marks: string[]): Promise<DocumentSearch> {
    const missed: MissingDocument[] = [];
    for (const url of new Set(urls)) {
      const read = await this.#read(url);
      if ('why' in read) missed.push({ url, ...read });
      else if (marks.some((mark) => mark in read.fields)) return { found: { url, ...read }, missed };
      else missed.push({ url, why: `holds JSON with no ${marks.join(' or ')}`, isUncertain: false });
    }
    return { found: undefined, missed };
  }

  async #read(url: string): Promise<Omit<MetadataDocument, 'url'> | Omit<MissingDocument, 'url'>> {
    const late = AbortSignal.timeout(tenths(Math.min(DOCUMENT_MS, this.#deadline - performance.now())));
    try {
      return await this.#follow(new URL(url), AbortSignal.any([this.#signal, late]));
    } catch (error) {
      this.#signal.throwIfAborted();
      if (late.aborted) return { why: 'did not answer in time', isUncertain: true };
      return { why: describeFailure(failureOf(error)), isUncertain: !(error instanceof BadResponse) };
    }
  }

  async #follow(first: URL, signal: AbortSignal) {
    let url = first;
    for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
      if (!mayFetch(url, this.#server)) return { why: 'leads where the probe does not follow', isUncertain: true };
      if (this.#sandbox && !isSandboxUrl(url.href)) return { why: 'is outside the sandbox', isUncertain: true };
      const endpoint = endpointOf(url, url.origin === this.#server.origin ? this.#headers : {}, this.#sandbox);
      const response = await sendOnce(endpoint, { method: 'GET', headers: { accept: 'application/json' }, signal });
      const { statusCode: status = 0, headers } = response;
      if (status === 200) {
        const fields = parseJson(await readBody(response, DOCUMENT_LIMIT));
        if (!isRecord(fields)) throw new BadResponse('holds no JSON object');
        return { fields, mediaType: mediaType(response) };
      }
      response.destroy();
      if (!REDIRECTS.includes(status) || !headers.location || !URL.canParse(headers.location, url.href))
        return { why: `answered HTTP ${status}`, isUncertain: status === 429 || status > 501 };
      url = new URL(headers.location, url);
    }
    throw new BadResponse(`redirected more than ${MAX_REDIRECTS} times`);
  }
}
