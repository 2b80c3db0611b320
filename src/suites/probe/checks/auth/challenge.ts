import { MODERN_VERSION } from '../../../../mcp/session.ts';
import type { Unauthorized } from '../../../../mcp/wire.ts';
import { worstOf } from '../../../../util/checks.ts';
import { oauthChallenge } from '../../oauth/challenge.ts';
import { isHttpUrl, type OAuthDiscovery } from '../../oauth/discover.ts';
import { fail, type ProbeFinding, pass, skip, warn } from '../judge.ts';
import { quoted, type Revisions, untestedDocument } from './rules.ts';

const HINT = 'Answer with HTTP 401 and WWW-Authenticate: Bearer resource_metadata="URL", scope="SCOPES".';

/** The specification only advises OAuth, so a server that takes a key of its own breaks none of its rules. */
export function withoutOAuth({ refusal, resource }: OAuthDiscovery, isAdmitted: boolean): ProbeFinding {
  if (isAdmitted && !oauthChallenge(refusal.challenge)) return skip('The server takes a key of its own, and no OAuth.');
  return (
    untestedDocument(resource, 'Its OAuth metadata') ??
    warn('The server wants credentials and has no OAuth metadata, so no client can offer its user a login.', {
      hint: `That is fine if users paste in a key. For OAuth, publish metadata by RFC 9728. ${HINT}`,
    })
  );
}

export function challenge(oauth: OAuthDiscovery, revisions: Revisions): ProbeFinding {
  const { refusal, refusals, wasAnonymous, named, resource } = oauth;
  const params = oauthChallenge(refusal.challenge);
  const scopes = params?.get('scope')?.split(' ');
  const supported = resource.found?.fields.scopes_supported;
  // A server that has no scopes has none to name.
  const hasScopes = Array.isArray(supported) && supported.length > 0;
  const is401 = refusal.status === 401;
  const found = worstOf([
    !is401 &&
      wasAnonymous &&
      resource.found &&
      fail('A request with no token got HTTP 403. It must get 401, on which clients log in.'),
    named !== undefined &&
      !isHttpUrl(named) &&
      fail(`resource_metadata is ${quoted(named)}, which is no absolute URL.`),
    is401 &&
      named === undefined &&
      revisions.has('2025-06-18') &&
      fail('The 401 names no resource_metadata in WWW-Authenticate, which 2025-06-18 requires.'),
    is401 &&
      !params &&
      warn('The 401 has no Bearer challenge in WWW-Authenticate, without which some clients give up.'),
    is401 &&
      !scopes &&
      hasScopes &&
      revisions.hasFrom('2025-11-25') &&
      warn('The challenge names no scope, so clients ask their users for every scope that the server has.'),
    scopes?.includes('offline_access') &&
      revisions.hasFrom(MODERN_VERSION) &&
      warn(`The challenge asks for offline_access, which ${MODERN_VERSION} advises against.`),
    ...(revisions.hasFrom('2025-11-25') ? refusals.map(stepUpFault) : []),
  ]);
  return found ? { hint: HINT, ...found } : pass(`Its HTTP ${refusal.status} follows the specification.`);
}

function stepUpFault({ status, challenge: header }: Unauthorized): ProbeFinding | undefined {
  const params = oauthChallenge(header);
  if (params?.get('error') !== 'insufficient_scope') return undefined;
  const hint = 'Answer with HTTP 403, and name scope and resource_metadata, so that a client can get a better token.';
  if (status !== 403) return warn(`insufficient_scope came with HTTP ${status}.`, { hint });
  const missing = ['scope', 'resource_metadata'].filter((name) => !params.get(name));
  return missing.length > 0 ? warn(`insufficient_scope came with no ${missing.join(' or ')}.`, { hint }) : undefined;
}
