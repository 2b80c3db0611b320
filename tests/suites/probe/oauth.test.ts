import { OAuthError, oauthMetadataResponse, requireBearerAuth } from '@modelcontextprotocol/server';
import { expect } from 'chai';
import { mayFetch } from '../../../src/suites/probe/oauth/documents.ts';
import { checkOf, findings, probeUrl, sdk, serving, status } from './support.ts';

const sound = sdk();
const RESOURCE = '/.well-known/oauth-protected-resource';
const ISSUER = '/.well-known/oauth-authorization-server';
const TOKEN = { headers: { Authorization: 'Bearer open-sesame' } };

const issuerMetadata = (issuer) => ({
  issuer,
  authorization_endpoint: 'https://login.example/authorize',
  token_endpoint: 'https://login.example/token',
  response_types_supported: ['code'],
  code_challenge_methods_supported: ['S256'],
  client_id_metadata_document_supported: true,
  authorization_response_iss_parameter_supported: true,
});

/** A sound protected server that is its own issuer, but for what `change(origin)` gives. */
function guarded(change) {
  return (request, message) => {
    const { origin, pathname } = new URL(request.url);
    const {
      refusal = 401,
      challenge = `Bearer scope="read", resource_metadata="${origin}${RESOURCE}/mcp"`,
      resourceAt = `${RESOURCE}/mcp`,
      issuerAt = ISSUER,
      other = () => status(404),
      ...more
    } = change(origin);
    const resource = { resource: `${origin}/mcp`, authorization_servers: [origin], scopes_supported: ['read'] };
    if (pathname === resourceAt) return Response.json({ ...resource, ...more.resource });
    if (pathname === issuerAt) return Response.json({ ...issuerMetadata(origin), ...more.issuer });
    if (pathname !== '/mcp') return other(pathname);
    if (request.headers.get('authorization') !== TOKEN.headers.Authorization)
      return status(refusal, challenge ? { 'www-authenticate': challenge } : {});
    if (!more.version) return sound(request);
    if (message.params?._meta) return status(400);
    if (message.method === 'initialize') message.params.protocolVersion = more.version;
    return sound(new Request(request, { body: JSON.stringify(message) }));
  };
}

const NO_OAUTH = { challenge: '', resourceAt: '', issuerAt: '' };
const OLDEST = { challenge: 'Bearer', resourceAt: '' };
const OPENID = { issuerAt: '/.well-known/openid-configuration' };
const NO_PKCE = { issuer: { code_challenge_methods_supported: undefined } };
const tenant = (issuerAt) => (origin) => ({
  issuerAt,
  resource: { authorization_servers: [`${origin}/t`] },
  issuer: { issuer: `${origin}/t` },
});
const page = () => status(200, { 'content-type': 'text/html' }, '<h1>Hi</h1>');

/** What differs from the sound server, the findings, and what the first one says. A `version` is probed with a token. */
const CASES = {
  'a sound server': [{}, []],
  'several challenges, with commas in their values': [
    (at) => ({ challenge: `Basic realm="a, scope=b", bearer Scope=read,resource_metadata = "${at}${RESOURCE}/mcp"` }),
    [],
  ],
  'metadata at the well-known path alone': [{ challenge: 'Bearer scope="read"' }, []],
  'metadata at the root, for the origin': [
    (at) => ({ challenge: 'Bearer scope="read"', resourceAt: RESOURCE, resource: { resource: `${at}/` } }),
    [],
  ],
  'metadata behind a redirect': [{ resourceAt: '/meta', other: () => status(302, { location: '/meta' }) }, []],
  'OpenID discovery': [OPENID, []],
  'an issuer with a path': [tenant(`${ISSUER}/t`), []],
  'an issuer with a path, by OpenID': [tenant('/t/.well-known/openid-configuration'), []],
  'no scopes at all': [{ challenge: 'Bearer', resource: { scopes_supported: undefined } }, []],
  'an issuer for machines only': [
    { issuer: { ...NO_PKCE.issuer, authorization_endpoint: undefined, grant_types_supported: ['client_credentials'] } },
    [],
  ],
  'a fixed key': [NO_OAUTH, ['warn auth-challenge'], 'no OAuth metadata'],
  'a fixed key, and a page at every path': [{ ...NO_OAUTH, other: page }, ['warn auth-challenge']],
  'a fixed key, and JSON at every path': [{ ...NO_OAUTH, other: () => Response.json({}) }, ['warn auth-challenge']],
  'a fixed key that was given': [{ ...NO_OAUTH, version: '2025-11-25' }, []],
  'no challenge': [{ challenge: '' }, ['warn auth-challenge'], 'WWW-Authenticate'],
  'no scope': [{ challenge: 'Bearer' }, ['warn auth-challenge'], 'scope'],
  '403 in place of 401': [{ refusal: 403 }, ['fail auth-challenge'], '401'],
  'a relative resource_metadata': [
    { challenge: `Bearer resource_metadata="${RESOURCE}/mcp"` },
    ['fail auth-challenge'],
  ],
  'no resource_metadata under 2025-06-18': [{ challenge: 'Bearer', version: '2025-06-18' }, ['fail auth-challenge']],
  'metadata that is not there': [{ resourceAt: '' }, ['fail auth-metadata'], 'HTTP 404'],
  'metadata that is a page': [{ resourceAt: '', other: page }, ['fail auth-metadata'], 'JSON'],
  'metadata that is too large': [{ resource: { padding: 'x'.repeat(2 ** 21) } }, ['fail auth-metadata'], '1 MB'],
  'metadata that redirects for ever': [
    { resourceAt: '', other: () => status(302, { location: '/again' }) },
    ['fail auth-metadata'],
    'redirected',
  ],
  'no authorization server': [{ resource: { authorization_servers: [] } }, ['fail auth-metadata'], 'authorization_s'],
  'no resource': [{ resource: { resource: undefined } }, ['fail auth-metadata'], 'resource is missing'],
  'another resource': [(at) => ({ resource: { resource: `${at}/mc` } }), ['fail auth-metadata'], 'refuse'],
  'a resource with a fragment': [(at) => ({ resource: { resource: `${at}/mcp#a` } }), ['fail auth-metadata']],
  'a parent as the resource': [(at) => ({ resource: { resource: at } }), ['warn auth-metadata']],
  'another name of loopback as the resource': [
    (at) => ({ resource: { resource: `${at.replace('127.0.0.1', 'localhost')}/mcp` } }),
    ['warn auth-metadata'],
  ],
  'the layout of 2025-03-26': [OLDEST, ['warn auth-metadata'], '2025-03-26'],
  'that layout under 2025-03-26': [{ ...OLDEST, version: '2025-03-26' }, []],
  'that layout under 2025-11-25': [{ ...OLDEST, version: '2025-11-25' }, ['fail auth-metadata']],
  'a fixed key on a site with a login': [
    { challenge: '', resourceAt: '', version: '2025-11-25' },
    ['warn auth-challenge', 'warn auth-metadata'],
  ],
  'an issuer with no metadata': [{ issuerAt: '' }, ['fail auth-server'], 'no metadata'],
  'an issuer that is down': [{ issuerAt: '', other: () => status(503) }, ['warn auth-server'], 'untested'],
  'an issuer that is no URL': [{ resource: { authorization_servers: ['login'] } }, ['fail auth-server']],
  'another issuer': [{ issuer: { issuer: 'https://login.example' } }, ['fail auth-server'], 'login.example'],
  'an issuer that differs by a slash': [(at) => ({ issuer: { issuer: `${at}/` } }), ['warn auth-server']],
  'no token endpoint': [{ issuer: { token_endpoint: undefined } }, ['fail auth-server'], 'token_endpoint'],
  'plain HTTP': [{ issuer: { token_endpoint: 'http://login.example/token' } }, ['fail auth-server'], 'HTTPS'],
  'no PKCE': [NO_PKCE, ['fail auth-server'], 'S256'],
  'no PKCE under 2025-06-18': [{ ...NO_PKCE, version: '2025-06-18' }, ['warn auth-server']],
  'OpenID discovery under 2025-06-18': [{ ...OPENID, version: '2025-06-18' }, ['fail auth-server'], 'RFC 8414'],
  'no way to register': [{ issuer: { client_id_metadata_document_supported: false } }, ['warn auth-server']],
};

describe("a server's OAuth", () => {
  const ofAuth = (cell) => findings(cell).filter((finding) => finding !== 'error starts');
  const probe = (change, options) => serving(guarded(change), (origin) => probeUrl(`${origin}/mcp`, options));

  for (const [name, [change, expected, words]] of Object.entries(CASES)) {
    it(`${name}: ${expected.join(', ') || 'nothing to report'}`, async () => {
      const cell = await probe(typeof change === 'function' ? change : () => change, change.version && TOKEN);
      expect(ofAuth(cell), JSON.stringify(cell.checks.filter(({ id }) => /^auth/.test(id)))).to.eql(expected);
      expect(checkOf(cell, 'auth-challenge')).to.be.an('object');
      if (words) expect(checkOf(cell, expected[0].split(' ')[1]).message).to.include(words);
    });
  }

  it('is held to the advice of 2026-07-28 only if it speaks that', async () => {
    const change = () => ({
      resource: { scopes_supported: ['offline_access'] },
      issuer: { authorization_response_iss_parameter_supported: undefined },
    });
    expect(ofAuth(await probe(change))).to.eql([]);
    expect(ofAuth(await probe(change, TOKEN))).to.eql(['warn auth-metadata', 'warn auth-server']);
  });

  it('warns when a 403 does not name the scopes that a token lacks', async () => {
    const server = guarded(() => ({}));
    const lacking = status(403, { 'www-authenticate': 'Bearer error="insufficient_scope"' });
    const answer = (request, message) => (message.method === 'ping' ? lacking : server(request, message));
    const cell = await serving(answer, (origin) => probeUrl(`${origin}/mcp`, TOKEN));
    expect(findings(cell)).to.eql(['error ping', 'warn auth-challenge']);
  });

  it('passes as the official SDK serves it, with a token and without', async () => {
    const verifier = {
      async verifyAccessToken(token) {
        if (token !== 'open-sesame') throw new OAuthError('invalid_token', 'Unknown token');
        return { token, clientId: 'c', scopes: ['read'], expiresAt: Date.now() / 1000 + 600 };
      },
    };
    const answer = async (request) => {
      const { origin } = new URL(request.url);
      const resourceServerUrl = new URL('/mcp', origin);
      const metadata = oauthMetadataResponse(request, { oauthMetadata: issuerMetadata(origin), resourceServerUrl });
      const guard = requireBearerAuth({ verifier, resourceMetadataUrl: `${origin}${RESOURCE}/mcp` });
      const refusal = metadata ?? (await guard(request));
      return refusal instanceof Response ? refusal : sound(request);
    };
    for (const options of [TOKEN, {}, { headers: { authorization: 'Bearer stale' } }]) {
      const cell = await serving(answer, (origin) => probeUrl(`${origin}/mcp`, options));
      expect(findings(cell)).to.eql(options === TOKEN ? [] : ['error starts']);
      expect(cell.checks.filter(({ id, status }) => /^auth-/.test(id) && status === 'pass')).to.have.length(3);
    }
  });

  it("is read with none of the user's headers or query at another origin, and with no token anywhere", async () => {
    const elsewhere = guarded(() => ({}));
    await serving(elsewhere, async (issuer, foreign) => {
      const other = () => status(307, { location: `${issuer}${RESOURCE}/mcp` });
      const server = guarded(() => ({ resourceAt: '', other }));
      await serving(server, async (origin, own) => {
        const url = `${origin.replace('//', '//me:mine@')}/mcp?key=mine`;
        await probeUrl(url, { headers: { ...TOKEN.headers, 'X-Gateway': 'mine' } });
        expect(foreign.map((request) => request.url)).to.eql([`${RESOURCE}/mcp`, ISSUER]);
        expect(JSON.stringify(foreign)).not.to.match(/mine|authorization"/);
        const { headers } = own.find((request) => request.url.startsWith(RESOURCE));
        expect([headers['x-gateway'], headers.authorization]).to.eql(['mine', undefined]);
      });
    });
  });

  it('is not asked for from a server that wants no credentials', async () => {
    await serving(sound, async (origin, requests) => {
      const { checks } = await probeUrl(origin, TOKEN);
      expect(checks.filter(({ id }) => /^auth-/.test(id))).to.eql([]);
      expect(requests.filter(({ method }) => method === 'GET')).to.eql([]);
    });
  });
});

describe('an address that a server names', () => {
  it('is fetched at its own origin, over HTTPS, or on loopback from loopback', () => {
    const allowed = (server, urls) => urls.filter((url) => mayFetch(new URL(url), new URL(server)));
    const never = ['http://intranet.example/', 'https://me:key@login.example/', 'file:///notes', 'ftp://localhost/'];
    const local = ['http://localhost:9/', 'https://127.0.0.2/', 'http://[::1]/', 'https://[::ffff:127.0.0.1]/'];
    const remote = ['http://mcp.example/meta', 'https://login.example/'];
    expect(allowed('http://mcp.example/mcp', [...never, ...local, ...remote])).to.eql(remote);
    expect(allowed('http://localhost:3000/mcp', [...never, ...local])).to.eql(local);
  });
});
