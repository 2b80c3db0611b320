/** The metadata of the authorization servers that a server sends its users to, by RFC 8414 or OpenID Connect. */

import * as z from 'zod';
import { MODERN_VERSION } from '../../../../mcp/session.ts';
import { misfit } from '../../../../mcp/shapes.ts';
import { worstOf } from '../../../../util/checks.ts';
import { isLoopback } from '../../../../util/loopback.ts';
import { type IssuerSearch, isHttpUrl, OAUTH_PATH, type OAuthDiscovery } from '../../oauth/discover.ts';
import { fail, type ProbeFinding, pass, warn } from '../judge.ts';
import { mediaTypeFault, quoted, type Revisions, sameButForSlash, untestedDocument } from './rules.ts';

const words = z.array(z.string());
const SHAPE = z.object({
  issuer: z.string(),
  token_endpoint: z.string(),
  authorization_endpoint: z.string().optional(),
  registration_endpoint: z.string().nullish(),
  response_types_supported: words,
  grant_types_supported: words.nullish(),
  code_challenge_methods_supported: words.nullish(),
  client_id_metadata_document_supported: z.unknown().optional(),
  authorization_response_iss_parameter_supported: z.unknown().optional(),
});
type IssuerMetadata = z.infer<typeof SHAPE>;
const ENDPOINTS = ['authorization_endpoint', 'token_endpoint', 'registration_endpoint'] as const;

/** Undefined if the server names none, which is for `auth-metadata` to report. */
export function authorizationServers({ issuers, resource }: OAuthDiscovery, revisions: Revisions) {
  return worstOf(issuers.map((search) => authorizationServer(search, resource.found !== undefined, revisions)));
}

/** Plain HTTP on loopback is how a server is tried out. */
function isSecure(url: string): boolean {
  return isHttpUrl(url) && (new URL(url).protocol === 'https:' || isLoopback(new URL(url).hostname));
}

function authorizationServer(search: IssuerSearch, isListed: boolean, revisions: Revisions): ProbeFinding {
  const { issuer, found } = search;
  const it = `The authorization server ${quoted(issuer)}`;
  if (!isSecure(issuer) || /[?#]/.test(issuer)) return fail(`${it} must be an HTTPS URL with no query or fragment.`);
  if (!found) {
    const hint = 'List its issuer in authorization_servers, not one of its endpoints.';
    return untestedDocument(search, it) ?? fail(`${it} has no metadata where clients look for it.`, { hint });
  }
  const shape = misfit(SHAPE, found.fields);
  if (shape) return fail(`${it} has malformed metadata: ${shape}.`);
  const metadata = found.fields as IssuerMetadata;
  const insecure = ENDPOINTS.find((name) => typeof metadata[name] === 'string' && !isSecure(metadata[name]));
  const fault = worstOf([
    mediaTypeFault(found),
    // With no resource metadata, nothing said which issuer to expect.
    isListed && issuerFault(issuer, metadata.issuer, it),
    insecure && fail(`${it} has the ${insecure} ${quoted(`${metadata[insecure]}`)}, which must be an HTTPS URL.`),
    revisions.has('2025-06-18') &&
      !found.url.includes(OAUTH_PATH) &&
      fail(`${it} has only OpenID metadata, and 2025-06-18 requires that of RFC 8414.`),
    (metadata.grant_types_supported?.includes('authorization_code') ?? true) && loginFault(metadata, it, revisions),
  ]);
  return fault ?? pass(`${it} has sound metadata.`);
}

function issuerFault(listed: string, own: string, it: string): ProbeFinding | undefined {
  if (own === listed) return undefined;
  const hint = 'Write it in authorization_servers exactly as it writes its issuer.';
  const says = `${it} calls itself ${quoted(own)}`;
  return sameButForSlash(own, listed)
    ? warn(`${says}, and strict clients mind the slash.`, { hint })
    : fail(`${says}, so clients must refuse its metadata.`, { hint });
}

/** For a server at which people log in, as opposed to machines. */
function loginFault(metadata: IssuerMetadata, it: string, revisions: Revisions): ProbeFinding | undefined {
  if (!metadata.authorization_endpoint) return fail(`${it} has no authorization_endpoint.`);
  if (!metadata.code_challenge_methods_supported?.includes('S256'))
    return (revisions.hasFrom('2025-11-25') ? fail : warn)(
      `${it} lacks S256 in code_challenge_methods_supported, so clients from 2025-11-25 on refuse to log in.`,
    );
  const takesDocuments = metadata.client_id_metadata_document_supported === true;
  if (!takesDocuments && !metadata.registration_endpoint)
    return warn(`${it} has no way for a client to register, so each user must bring a client ID.`, {
      hint: 'Support client ID metadata documents, or dynamic registration.',
    });
  if (!revisions.hasFrom(MODERN_VERSION)) return undefined;
  if (!takesDocuments) return warn(`${it} takes no client ID metadata documents, which ${MODERN_VERSION} advises.`);
  if (metadata.authorization_response_iss_parameter_supported === true) return undefined;
  return warn(`${it} does not declare the iss parameter of RFC 9207, which ${MODERN_VERSION} advises.`);
}
