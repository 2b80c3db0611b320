/** The server's protected resource metadata, by RFC 9728. */

import * as z from 'zod';
import { MODERN_VERSION } from '../../../../mcp/session.ts';
import { misfit } from '../../../../mcp/shapes.ts';
import { worstOf } from '../../../../util/checks.ts';
import { isLoopback } from '../../../../util/loopback.ts';
import { oauthChallenge } from '../../oauth/challenge.ts';
import { isHttpUrl, type OAuthDiscovery, RESOURCE_PATH } from '../../oauth/discover.ts';
import { fail, type ProbeFinding, pass, skip, warn } from '../judge.ts';
import { mediaTypeFault, quoted, type Revisions, sameButForSlash, untestedDocument } from './rules.ts';

const SHAPE = z.object({
  resource: z.string(),
  authorization_servers: z.array(z.string()).min(1, 'expected at least one'),
  scopes_supported: z.array(z.string()).optional(),
});

export function resourceMetadata(oauth: OAuthDiscovery, revisions: Revisions): ProbeFinding {
  const { found } = oauth.resource;
  if (!found) return noMetadata(oauth, revisions);
  const shape = misfit(SHAPE, found.fields);
  if (shape) return fail(`The resource metadata is malformed: ${shape}.`);
  const { resource, scopes_supported: scopes = [] } = found.fields as z.infer<typeof SHAPE>;
  const fault = worstOf([
    mediaTypeFault(found),
    resourceFault(resource, oauth.url, found.url),
    scopes.includes('offline_access') &&
      revisions.hasFrom(MODERN_VERSION) &&
      warn(`scopes_supported holds offline_access, which ${MODERN_VERSION} advises against.`),
  ]);
  return fault ?? pass('The resource metadata names this server, and an authorization server.');
}

function noMetadata({ resource, named, refusal }: OAuthDiscovery, revisions: Revisions): ProbeFinding {
  const untested = untestedDocument(resource, 'The resource metadata');
  if (untested) return untested;
  const hint = `Serve it as JSON, with no login, at ${RESOURCE_PATH} followed by the server's path.`;
  if (isHttpUrl(named))
    return fail(`The challenge names the metadata at ${quoted(named)}, which ${resource.missed[0]?.why}.`, { hint });
  if (!revisions.hasFrom('2025-06-18')) return skip('Resource metadata is required only from 2025-06-18.');
  const message = 'The server has no resource metadata, which every version after 2025-03-26 requires.';
  // With no challenge it may take a key of its own, and the login at its origin be that of a website.
  return (revisions.areKnown && oauthChallenge(refusal.challenge) ? fail : warn)(message, { hint });
}

function resourceFault(resource: string, server: URL, documentUrl: string): ProbeFinding | undefined {
  const own = server.origin + server.pathname;
  const details = { hint: `Set resource to the URL that users are given, such as ${own}.` };
  const says = `The metadata's resource is ${quoted(resource)}`;
  if (!isHttpUrl(resource) || resource.includes('#'))
    return fail(`${says}, and it must be a URL with no fragment.`, details);
  const url = new URL(resource);
  const fitting = [own, server.href, ...(documentUrl === server.origin + RESOURCE_PATH ? [server.origin] : [])];
  if (fitting.some((each) => sameButForSlash(each, url.href))) return undefined;

  const coversPath = `${server.pathname}/`.startsWith(url.pathname.replace(/\/?$/, '/'));
  if (coversPath && url.origin === server.origin)
    return warn(
      `${says}. The official client takes that for ${own}, and one that keeps to RFC 9728 does not.`,
      details,
    );
  if (coversPath && url.port === server.port && isLoopback(url.hostname) && isLoopback(server.hostname))
    return warn(`${says}, so only a client that is given that name for this machine can log in.`, details);
  return fail(`${says}, so a client of ${own} must refuse it.`, details);
}
