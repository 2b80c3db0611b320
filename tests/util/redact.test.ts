import { expect } from 'chai';
import { urlTarget } from '../../src/suites/probe/target.ts';
import { hider } from '../../src/util/redact.ts';
import { inFields, secretsOf } from '../../src/util/secrets.ts';
import { clip, shellQuote } from '../../src/util/text.ts';

const hiding = (server) =>
  hider(secretsOf({ name: 's', transport: 'stdio', args: [], env: {}, headers: {}, ...server }));

describe("hiding a server's secrets", () => {
  it('finds them in headers, flags, assignments, variables and URLs', () => {
    const hide = hiding({
      headers: { Authorization: 'Bearer one-1111' },
      args: ['--token', 'two-2222', '--api-key=three-33', 'DB_PASSWORD=four-444', 'postgres://me:five%40555@db/shop'],
      env: { GITHUB_PAT: 'six-6666' },
    });
    expect(hide('one-1111 two-2222 three-33 four-444 five@555 five%40555 six-6666')).to.equal(
      '*** *** *** *** *** *** ***',
    );
  });

  it('leaves ordinary arguments and variables alone', () => {
    const hide = hiding({
      args: ['--port', '3000', '--no-auth', '--verbose', 'server.js'],
      env: { AUTHOR: 'Ada Lovelace', KEY_FILE: '/etc/shop.pem', USE_AUTH: 'true' },
    });
    const text = '3000 --verbose server.js Ada Lovelace /etc/shop.pem true';
    expect(hide(text)).to.equal(text);
  });

  it('finds them escaped as JSON, and cut in two', () => {
    const secret = 'abcdefgh"ijklmnop\\qrstuvwx';
    const hide = hider([secret]);
    expect(hide(JSON.stringify({ secret }))).to.equal('{"secret":"***"}');
    expect(hide(`key ${secret.slice(0, 12)}…`)).to.equal('key ***…');
    expect(hide(clip(`key ${secret} end`, 24))).to.match(/^key \*\*\*\n… \d+ characters left out …\n\*\*\* end$/);
  });

  it('finds them in lists, and quoted for a shell', () => {
    expect(inFields({ users: [{ password: 'hunter2hunter2' }] })).to.eql(['hunter2hunter2']);
    const args = ['--token', "ab'cdefgh"];
    expect(hiding({ args })(shellQuote(args))).to.equal("--token '***'");
  });

  it("shows a URL without its user and its query's values", () => {
    expect(urlTarget('https://me:pw@mcp.invalid/mcp?k=1&flag', {}, '.').subject).to.equal(
      'https://***@mcp.invalid/mcp?k=***&flag',
    );
  });
});
