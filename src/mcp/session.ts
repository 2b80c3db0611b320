import { isDeeperThan, isRecord } from '../util/json.ts';
import { version } from '../util/package.ts';
import { mirrorHeaders } from './headers.ts';
import type { Failure, McpReply, Unauthorized, Wire } from './wire.ts';

/** The specification's names: `legacy` opens with `initialize`, `modern` puts the version on every request. */
export type Era = 'legacy' | 'modern';

export const OPENERS: Record<Era, string> = { legacy: 'initialize', modern: 'server/discover' };
export const LEGACY_VERSIONS: string[] = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
export const MODERN_VERSION = '2026-07-28';

export const INITIALIZED = 'notifications/initialized';
export const CAPABILITIES_KEY = 'io.modelcontextprotocol/clientCapabilities';

const CLIENT_INFO = { name: 'crosslab', version };
const DEPTH_LIMIT = 200;

export interface RequestOptions {
  timeoutMs?: number;
  /** In place of the session's own protocol version. */
  version?: string;
  /** Of the tool that is called. */
  inputSchema?: unknown;
  /** For a request of 2026-07-28 that is malformed on purpose: these replace its own, and undefined leaves one out. */
  headers?: Record<string, string | undefined>;
  meta?: Record<string, unknown>;
}

/** A client of one era, with no capabilities, on one wire. */
export class McpSession {
  readonly era: Era;
  readonly wire: Wire;
  /** The handshake's result; empty until there is one. */
  hello: Record<string, unknown> = {};
  /** Cleared when the server has exited or cannot be reached any more. */
  alive = true;
  /** What came back for `notifications/initialized` over HTTP, unless that was a plain acceptance. */
  initialized: Failure | undefined;
  /** The first reply with HTTP 401, and the first with 403. */
  readonly refusals: Unauthorized[] = [];
  readonly #timeLeft: () => number;
  #version: string | undefined;

  /** `timeLeft` gives the milliseconds that the next request may take. */
  constructor(era: Era, wire: Wire, timeLeft: () => number) {
    this.era = era;
    this.wire = wire;
    this.#timeLeft = timeLeft;
  }

  async open(timeoutMs: number): Promise<McpReply> {
    const legacy = this.era === 'legacy';
    const params = legacy ? { protocolVersion: LEGACY_VERSIONS[0], capabilities: {}, clientInfo: CLIENT_INFO } : {};
    const reply = await this.request(OPENERS[this.era], params, { timeoutMs });
    if (reply.type !== 'result') return reply;
    if (isRecord(reply.result)) this.hello = reply.result;
    if (!legacy) return reply;
    this.#version = LEGACY_VERSIONS.find((known) => known === this.hello.protocolVersion);
    const notified = await this.wire.notify(INITIALIZED, this.#timeLeft(), this.#legacyHeaders());
    if (notified?.type !== 'result') this.initialized = notified;
    this.#noteRefusal(notified);
    return reply;
  }

  declares(capability: string): boolean {
    return isRecord(this.hello.capabilities) && Boolean(this.hello.capabilities[capability]);
  }

  async request(method: string, params: Record<string, unknown> = {}, options: RequestOptions = {}): Promise<McpReply> {
    const { timeoutMs = this.#timeLeft(), version = MODERN_VERSION, inputSchema } = options;
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': version,
      'io.modelcontextprotocol/clientInfo': CLIENT_INFO,
      [CAPABILITIES_KEY]: {},
      ...options.meta,
    };
    const modernHeaders = () =>
      present({ 'mcp-protocol-version': version, ...mirrorHeaders(method, params, inputSchema), ...options.headers });
    const reply =
      this.era === 'legacy'
        ? await this.wire.request(method, params, timeoutMs, this.#legacyHeaders())
        : await this.wire.request(method, { ...params, _meta }, timeoutMs, modernHeaders());
    this.#noteRefusal(reply);
    if (reply.type === 'timeout') this.wire.inbox.abandoned++;
    if (reply.type === 'exit' || reply.type === 'unreachable') this.alive = false;
    // Everything downstream may then recurse freely.
    if ('message' in reply && isDeeperThan(reply.message, DEPTH_LIMIT))
      return { type: 'broken', why: `answered with JSON nested more than ${DEPTH_LIMIT} levels deep` };
    return reply;
  }

  #noteRefusal(reply: McpReply | undefined): void {
    if (reply?.type === 'unauthorized' && !this.refusals.some(({ status }) => status === reply.status))
      this.refusals.push(reply);
  }

  #legacyHeaders(): Record<string, string> {
    return this.#version ? { 'mcp-protocol-version': this.#version } : {};
  }
}

function present(headers: Record<string, string | undefined>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).filter((entry): entry is [string, string] => entry[1] !== undefined),
  );
}

/** Whether a notification was taken, if not in the way that the specification wants. */
export function wasTaken({ status = 0 }: Failure): boolean {
  return status >= 200 && status < 300;
}

/** Rounds a timeout to tenths of a second, for the sake of messages. */
export function tenths(ms: number): number {
  return Math.max(100, Math.round(ms / 100) * 100);
}

export function countdown(deadline: number): () => number {
  return () => tenths(deadline - performance.now());
}
