/** A scheme, or a parameter with its value, quoted or not. */
const PIECE = /([\w!#$%&'*+.^`|~/-]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/g;
const OAUTH_SCHEMES = ['bearer', 'dpop'];

/** The parameters of the OAuth challenges in a WWW-Authenticate header, by lower-case name. Undefined if it has none. */
export function oauthChallenge(header: string): Map<string, string> | undefined {
  let params: Map<string, string> | undefined;
  let isOAuth = false;
  for (const [, word = '', quoted, bare] of header.matchAll(PIECE)) {
    const name = word.toLowerCase();
    const value = quoted?.replace(/\\(.)/g, '$1') ?? bare;
    if (value === undefined) isOAuth = OAUTH_SCHEMES.includes(name);
    if (!isOAuth) continue;
    params ??= new Map();
    if (value !== undefined && !params.has(name)) params.set(name, value);
  }
  return params;
}
