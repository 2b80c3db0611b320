import { expect } from 'chai';
import { allFrameworks, findFramework } from '../../src/agents/registry.ts';
import { placesRead, resolvePlace } from '../../src/install/client-schema.ts';
import { defaultIds, expandAll } from '../../src/util/framework-folders.ts';

const on = (platform) => ({ home: '/h', project: '/p', platform });

describe('the frameworks', () => {
  it('share no id or alias', async () => {
    const names = (await allFrameworks()).flatMap(({ id, aliases }) => [id, ...aliases]);
    expect(names).to.have.length(new Set(names).size);
  });

  it('have each of their places on Linux, macOS and Windows, in the right scope', async () => {
    for (const { id, mcp, skills } of await allFrameworks()) {
      expect(mcp ?? skills, id).not.to.equal(undefined);
      for (const places of [mcp, skills]) {
        for (const platform of ['linux', 'darwin', 'win32']) {
          if (places?.user) expect(resolvePlace(places, 'user', on(platform)), id).to.match(/^\/h\//);
          if (places?.project) expect(resolvePlace(places, 'project', on(platform)), id).to.match(/^\/p\//);
        }
      }
    }
  });

  it('list the places that they read by scope, the usual one first', async () => {
    const { skills } = await findFramework('codex');
    expect(placesRead(skills, 'user', on('linux'))).to.deep.equal(['/h/.agents/skills', '/h/.codex/skills']);
    expect(placesRead(skills, 'project', on('linux'))).to.deep.equal(['/p/.agents/skills', '/p/.codex/skills']);
  });
});

describe('the default agents', () => {
  it('are the seven of the first release, and `all` adds the others', () => {
    const seven = ['claude-code', 'codex', 'continue', 'copilot', 'gemini-cli', 'opencode', 'qwen-code'];
    expect(defaultIds()).to.eql(seven);
    expect(expandAll(['ALL'])).to.have.members([...seven, 'cline', 'droid', 'grok', 'kilo', 'kimi-code', 'pi']);
  });
});
