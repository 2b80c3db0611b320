/** An npm registry on loopback, whose releases of Continue are a few lines that send the model what the driver reads. */
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { execa } from 'execa';
import { folder } from './cli.ts';

const NAME = '@continuedev/cli';

const agent = (dropped) => `
const fs = require('fs');
const url = /apiBase: (.*)/.exec(fs.readFileSync(process.env.HOME + '/.continue/config.yaml', 'utf8'))[1];
const dir = process.env.HOME + '/.continue/skills/';
const read = (name) => fs.readFileSync(dir + name + '/SKILL.md', 'utf8');
const skills = fs.readdirSync(dir).filter((name) => name !== ${JSON.stringify(dropped)});
const description = skills.map((name) => 'name: ' + name + '\\n' + /^description: .*/m.exec(read(name))).join('\\n');
const tools = [{ type: 'function', function: { name: 'Skills', description, parameters: { type: 'object' } } }];
const messages = [{ role: 'user', content: process.argv.at(-1) }];
(async () => {
  for (;;) {
    const body = JSON.stringify({ model: 'lab-model', messages, tools });
    const { message } = (await (await fetch(url + '/chat/completions', { method: 'POST', body })).json()).choices[0];
    if (!message.tool_calls) return;
    const result = (it) => ({ role: 'tool', tool_call_id: it.id, content: read(JSON.parse(it.function.arguments).skill_name) });
    messages.push(message, ...message.tool_calls.map(result));
  }
})();`;

/** `releases` says by version: `{ drops: SKILL }`, `{ noProgram: true }`, `{ dependencies }` or nothing. */
export async function agentRegistry(releases) {
  const tarballs = new Map();
  const versions = {};
  const downloads = [];
  const server = createServer(({ url }, response) => {
    const tarball = tarballs.get(url);
    if (tarball) downloads.push(url.slice(1, -4));
    const listing = { name: NAME, versions, 'dist-tags': { latest: Object.keys(releases).at(-1) } };
    const body = tarball ?? (decodeURIComponent(url) === `/${NAME}` ? JSON.stringify(listing) : undefined);
    response.writeHead(body ? 200 : 404).end(body ?? '{}');
  });
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const address = `http://127.0.0.1:${server.address().port}`;
  for (const [version, { drops = '', noProgram, dependencies }] of Object.entries(releases)) {
    const manifest = { name: NAME, version, dependencies };
    const cwd = folder({
      'package/package.json': JSON.stringify(manifest),
      ...(!noProgram && { 'package/dist/cn.js': agent(drops) }),
    });
    await execa('tar', ['czf', 'p.tgz', 'package'], { cwd });
    const data = readFileSync(`${cwd}/p.tgz`);
    tarballs.set(`/${version}.tgz`, data);
    const integrity = `sha512-${createHash('sha512').update(data).digest('base64')}`;
    versions[version] = { ...manifest, dist: { tarball: `${address}/${version}.tgz`, integrity } };
  }
  const env = { CROSSLAB_CACHE_DIR: folder(), npm_config_cache: folder(), npm_config_registry: address };
  return { env, downloads, close: () => server.close() };
}
