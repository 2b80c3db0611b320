import { expect } from 'chai';
import { recordPluginWrites } from '../../../src/lab/install/plugin-writes.ts';
import { sha256 } from '../../../src/util/tree-diff.ts';

const SECRET = 'Vb7Kq2Xn9Wd4Hs6Jt1Zp';

/** What is recorded when an install writes `written` over `existing`. */
async function recorded(existing, written, { name = 'notes', added = [], edited = [] } = {}) {
  const files = { ...existing };
  const sandbox = {
    paths: { home: '/home', project: '/project' },
    read: async (path) => Buffer.from(files[path]),
    snapshot: async (dir) =>
      Object.entries(files)
        .filter(([path]) => path.startsWith(dir))
        .map(([path, text]) => ({ path: path.slice(dir.length + 1), type: 'file', size: 1, hash: sha256(text) })),
  };
  const changes = { added, appended: [], edited: new Map(edited) };
  const install = async () => void Object.assign(files, written);
  const [evidence] = await recordPluginWrites({ lab: { sandbox }, plugin: { name }, changes }, install);
  return evidence?.text;
}

describe("what an agent's plugin command wrote", () => {
  it('is a diff of the config that names the plugin, and the paths of the rest', async () => {
    const text = await recorded(
      { '/home/config.toml': 'model = "m"\n' },
      { '/home/config.toml': 'model = "m"\nplugins = ["notes"]\n', '/home/state.json': '{ "userId": "abc" }' },
    );
    expect(text).to.include(' model = "m"\n+plugins = ["notes"]').and.include('+ /home/state.json');
    expect(text).not.to.include('userId');
  });

  it('holds no secret of a copied file, a credentials file, a named field or a file that cannot be parsed', async () => {
    const text = await recorded(
      {},
      {
        '/home/cache/notes/1.0/.mcp.json': `{ "notes": "${SECRET}" }`,
        '/home/.credentials.json': `{ "notes": "${SECRET}" }`,
        '/home/settings.json': `{ "notes": { "apiKey": "${SECRET}" } }`,
        '/home/broken.json': `{ "notes": { "apiKey": "${SECRET}"`,
      },
    );
    expect(text).to.include('"apiKey": "***"').and.include('+ /home/cache/notes/').and.include('+ /home/broken.json');
    expect(text).not.to.include(SECRET);
  });

  it('takes no folder that was there before for the copy', async () => {
    const written = { '/home/settings.json': '{"home":1}', '/home/cache/home/plugin.json': '{"home":1}' };
    expect(await recorded({ '/home/settings.json': '{}' }, written, { name: 'home' }))
      .to.include('+{"home":1}')
      .and.match(/\+ \/home\/cache\/home\/$/);
  });

  it("leaves out the lab's own files and edits", async () => {
    const written = { '/home/skills/a/SKILL.md': 'notes', '/home/settings.json': '["notes"]' };
    const own = { added: ['/home/skills/a'], edited: [['/home/settings.json', { after: '["notes"]' }]] };
    expect(await recorded({}, written, own)).to.equal(undefined);
  });
});
