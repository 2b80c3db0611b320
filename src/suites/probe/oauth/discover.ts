/** Takes the steps that a client takes between a 401 and its user's login. It never logs in. */

import type { ServerSpec } from '../../../install/servers.ts';
import { openWire } from '../../../mcp/connect.ts';
import { countdown, McpSession } from '../../../mcp/session.ts';
import type { Unauthorized } from '../../../mcp/wire.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import type { Visit } from '../visit.ts';
import { oauthChallenge } from './challenge.ts';
import { DocumentReader, type DocumentSearch, withoutToken } from './documents.ts';

export const RESOURCE_PATH = '/.well-known/oauth-protected-resource';
export const OAUTH_PATH = '/.well-known/oauth-authorization-server';
const OPENID_PATH = '/.well-known/openid-configuration';
const ISSUER_MARKS = ['issuer', 'authorization_endpoint', 'token_endpoint'];
const ISSUER_LIMIT = 3;
const OPENING_MS = 10_000;

export interface IssuerSearch extends DocumentSearch {
  issuer: string;
}

export interface OAuthDiscovery {
  /** The server's URL, with no user or fragment. */
  url: URL;
  /** The one that a client would begin its login from: a 401, if there was any. */
  refusal: Unauthorized;
  refusals: Unauthorized[];
  /** Whether `refusal` answered a request that held nothing which could be a credential. */
  wasAnonymous: boolean;
  /** What the challenge gave as `resource_metadata`. */
  named: string | undefined;
  resource: DocumentSearch;
  /** Those that the resource's metadata lists. With no such metadata, the server itself, if it is one as in 2025-03-26. */
  issuers: IssuerSearch[];
}

export function isHttpUrl(text: unknown): text is string {
  return typeof text === 'string' && /^https?:\/\//i.test(text) && URL.canParse(text);
}

/** Undefined if the server wants no credentials. */
export async function discoverOAuth(
  server: ServerSpec,
  visits: Visit[],
  sandbox: Sandbox | undefined,
  deadline: number,
  signal: AbortSignal,
): Promise<OAuthDiscovery | undefined> {
  const reader = new DocumentReader(server, sandbox, deadline, signal);
  const bare = { ...server, headers: withoutToken(server.headers) };
  const refusals = visits.flatMap((visit) => visit.refusals);
  const hasToken = Object.keys(bare.headers).length < Object.keys(server.headers).length;
  // A good token hides the challenge.
  if (hasToken && visits.some(({ answers, refusals }) => answers || refusals.length > 0)) {
    const era = visits.find(({ answers }) => answers)?.era ?? 'legacy';
    const timeLeft = countdown(Math.min(deadline, performance.now() + OPENING_MS));
    const session = new McpSession(era, await openWire(bare, sandbox, signal), timeLeft);
    await session.open(timeLeft()).finally(() => session.wire.close());
    refusals.unshift(...session.refusals);
    if (session.refusals.length > 0) return discover(bare, refusals, reader);
  }
  return discover(server, refusals, reader);
}

/** `asked` is the entry whose request got the first of the refusals. */
async function discover(asked: ServerSpec, refusals: Unauthorized[], reader: DocumentReader) {
  const refusal = refusals.find(({ status }) => status === 401) ?? refusals[0];
  if (!refusal) return undefined;
  const { origin, pathname, search, username } = new URL(asked.url ?? '');
  const wasAnonymous = !search && !username && Object.keys(asked.headers).length === 0;
  const named = oauthChallenge(refusal.challenge)?.get('resource_metadata');
  const wellKnown = [origin + RESOURCE_PATH + pathname.replace(/\/$/, ''), origin + RESOURCE_PATH];
  const resource = await reader.search(isHttpUrl(named) ? [named] : wellKnown, ['resource', 'authorization_servers']);

  const issuers: IssuerSearch[] = [];
  const listed = resource.found?.fields.authorization_servers;
  for (const issuer of Array.isArray(listed) ? listed.slice(0, ISSUER_LIMIT) : []) {
    if (typeof issuer === 'string')
      issuers.push({ issuer, ...(await reader.search(metadataUrls(issuer), ISSUER_MARKS)) });
  }
  if (!resource.found && named === undefined) {
    const own = await reader.search([origin + OAUTH_PATH], ISSUER_MARKS);
    if (own.found) issuers.push({ issuer: origin, ...own });
  }
  return { url: new URL(origin + pathname + search), refusal, refusals, wasAnonymous, named, resource, issuers };
}

/** In the order in which the specification has clients try them. */
function metadataUrls(issuer: string): string[] {
  if (!isHttpUrl(issuer)) return [];
  const { origin, pathname } = new URL(issuer);
  const path = pathname.replace(/\/$/, '');
  return [origin + OAUTH_PATH + path, origin + OPENID_PATH + path, origin + path + OPENID_PATH];
}
