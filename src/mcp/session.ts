import { isDeeperThan, isRecord } from '../util/json.ts';
import { version } from '../util/package.ts';
import { mirrorHeaders } from './headers.ts';
import type { McpReply, Wire } from './wire.ts';

/** The specification's names: `legacy` opens with `initialize`, `modern` puts the version on every request. */
export type Era = 'legacy' | 'modern';

export const OPENERS: Record<Era, string> = { legacy: 'initialize', modern: 'server/discover' };
export const LEGACY_VERSIONS: string[] = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05'];
export const MODERN_VERSION = '2026-07-28';

const CLIENT_INFO = { name: 'crosslab', version };
const DEPTH_LIMIT = 200;

export interface RequestOptions {
  timeoutMs?: number;
  /** In place of the session's own protocol version. */
  version?: string;
  /** Of the tool that is called. */
  inputSchema?: unknown;
}

/** A client of one era, with no capabilities, on one wire. */
export class McpSession {
  readonly era: Era;
  readonly wire: Wire;
  /** The handshake's result; empty until there is one. */
  hello: Record<string, unknown> = {};
  /** Cleared when the server has exited or cannot be reached any more. */
  alive = true;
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
    await this.wire.notify('notifications/initialized', this.#timeLeft(), this.#legacyHeaders());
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
      'io.modelcontextprotocol/clientCapabilities': {},
    };
    const reply =
      this.era === 'legacy'
        ? await this.wire.request(method, params, timeoutMs, this.#legacyHeaders())
        : await this.wire.request(method, { ...params, _meta }, timeoutMs, {
            'mcp-protocol-version': version,
            ...mirrorHeaders(method, params, inputSchema),
          });
    if (reply.type === 'timeout') this.wire.inbox.abandoned++;
    if (reply.type === 'exit' || reply.type === 'unreachable') this.alive = false;
    // Everything downstream may then recurse freely.
    if ('message' in reply && isDeeperThan(reply.message, DEPTH_LIMIT))
      return { type: 'broken', why: `answered with JSON nested more than ${DEPTH_LIMIT} levels deep` };
    return reply;
  }

  #legacyHeaders(): Record<string, string> {
    return this.#version ? { 'mcp-protocol-version': this.#version } : {};
  }
}

/** Rounds a timeout to tenths of a second, for the sake of messages. */
export function tenths(ms: number): number {
  return Math.max(100, Math.round(ms / 100) * 100);
}

export function countdown(deadline: number): () => number {
  return () => tenths(deadline - performance.now());
}
