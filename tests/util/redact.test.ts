import { expect } from 'chai';
import fc from 'fast-check';
import { secretsIn } from '../../src/capability/secrets.ts';
import { lostText } from '../../src/lab/evidence/arrival.ts';
import { urlTarget } from '../../src/suites/probe/target.ts';
import { excerpt } from '../../src/util/checks.ts';
import { logExcerpt } from '../../src/util/excerpts.ts';
import { Redactor } from '../../src/util/redact.ts';
import { inFields, inVariables, secretsOf } from '../../src/util/secrets.ts';
import { clip, shellQuote } from '../../src/util/text.ts';

const hider = (secrets) => new Redactor(secrets).text;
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

  it('finds them inside a command line, JSON, a connection string and a default', () => {
    const hide = hiding({
      args: ['-c', 'node a.js --api-key one-1111', '{"apiKey":"two-2222"}', 'host=db password=three-33'],
      env: { DB_PWD: 'four-444', HEADERS: '{"Authorization": "Bearer five-555"}', TOKEN: '${TOKEN:-six-6666}' },
    });
    expect(hide('one-1111 two-2222 three-33 four-444 five-555 six-6666')).to.equal('*** *** *** *** *** ***');
  });

  it('finds one that a message quotes in part', () => {
    const secret = 'Zq7Kp2Lm9Xv4Rt8Wn3Bc6Hd5';
    expect(hider([secret])(lostText(`${'word '.repeat(13)}${secret}`))).not.to.include('Zq7Kp2');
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

describe('the redactor', () => {
  it('masks a value that starts with a slash, and no short dummy', () => {
    const env = { A_KEY: '/k3Yq9Zs+w1Lm', B_KEY: 'test', C_TOKEN: 'x', D_PASSWORD: 'password', E: '8080' };
    const text = '/k3Yq9Zs+w1Lm: a test of x with a password on 8080';
    for (const secrets of [inFields(env), inVariables(env)])
      expect(hider(secrets)(text)).to.equal('***: a test of x with a password on 8080');
  });

  it("knows the secrets of a .env file as people write it, and not its settings or an example's", () => {
    const file = (path, text) => ({ type: 'file', path, data: Buffer.from(text) });
    const files = [
      file(
        '.env',
        '\ufeffUPSTREAM=Zq81mLw0Pk\r\n# note\r\nexport API_TOKEN="open sesame"\r\nMODE=production\r\nSKILL=weather-report\r\nURL=http://localhost:3000/mcp',
      ),
      file('.env.example', 'API_TOKEN=put-yours-here'),
    ];
    expect(new Set(secretsIn({ files, parts: [] }))).to.eql(new Set(['Zq81mLw0Pk', 'open sesame']));
  });

  it('keeps a mark on its text, and leaves the fields by which events are joined', () => {
    const evidence = { text: 'key s3cr3t-value then NEEDLE', mark: [22, 28] };
    const {
      id,
      evidence: { text, mark },
    } = new Redactor(['s3cr3t-value']).data({ id: 's3cr3t-value', evidence });
    expect([id, text, text.slice(...mark)]).to.eql(['s3cr3t-value', 'key *** then NEEDLE', 'NEEDLE']);
  });

  it('leaves no telling piece of a secret, wherever its text was cut', () => {
    const secret = 'Vb7Kq2Xn9Wd4Hs6Jt1Zp';
    const cuts = [
      (text, size) => clip(text, size),
      (text, size) => logExcerpt(text, size).text,
      (text, size) => excerpt('', text, 'END', size)[0].text,
    ];
    const property = fc.property(
      fc.nat(80),
      fc.nat(80),
      fc.integer({ min: 10, max: 200 }),
      fc.constantFrom(...cuts),
      (before, after, size, cut) => {
        const shown = hider([secret])(cut(`${'a'.repeat(before)} ${secret} ${'b'.repeat(after)} END`, size));
        for (let at = 0; at + 6 <= secret.length; at++) expect(shown).not.to.include(secret.slice(at, at + 6));
      },
    );
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a screen', () => {
  it('shows no piece of a secret that it has wrapped', () => {
    const secret = 'Zq8vK2mXr7LpW4tYb9NcH3dFs6GjA1eUo5iR';
    const text = `│ token ${secret.slice(0, 20)} │ side bar\n│ ${secret.slice(20)} is set │`;
    expect(new Redactor([secret]).data({ text, wrapped: true }).text).to.equal(
      '│ token *** │ side bar\n│ *** is set │',
    );
  });
});
