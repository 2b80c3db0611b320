import { expect } from 'chai';
import { ids, load, skill } from './support.ts';

const inPackage = ({ parts }) => parts.flatMap(({ id, formats }) => (formats.includes('npm-package') ? id : []));

describe('an npm package that names its parts', () => {
  const files = {
    'skills/a/SKILL.md': skill('a'),
    'prompts/deep/review.md': 'Review it.',
    'prompts/old.md': 'Old.',
  };

  it('has what its paths and patterns list, less what it takes out', async () => {
    const pi = { skills: ['./skills'], prompts: ['./prompts/**/*.md', '!old.md'] };
    const subject = await load({ ...files, 'package.json': { name: '@me/kit', pi } });
    expect(subject.manifests).to.eql([{ format: 'npm-package', name: 'kit', file: 'package.json' }]);
    expect(inPackage(subject)).to.eql(['skill:a', 'command:review']);
  });

  it("has a hook for each of the agent's events that a loaded script listens to", async () => {
    const listens = (...events) => events.map((event) => `pi.on('${event}', () => {});`).join('\n');
    const subject = await load({
      'package.json': { pi: { extensions: ['ext'] } },
      'ext/a.ts': `${listens('tool_call', 'close')}\n// ${listens('input')}`,
      'ext/b/index.js': listens('turn_end'),
      'ext/b/unused.js': listens('context'),
    });
    expect(subject.parts.map(({ id, event }) => `${id} ${event}`)).to.eql([
      'hook:tool_call PreToolUse',
      'hook:turn_end turn_end',
    ]);
  });

  it('has the usual folders if it has only the keyword, and is no package without that', async () => {
    const withKeywords = (keywords) => load({ ...files, 'package.json': { keywords } });
    expect(inPackage(await withKeywords(['pi-package']))).to.have.members(['skill:a', 'command:review', 'command:old']);
    expect((await withKeywords(['other'])).manifests).to.eql([]);
  });

  it("keeps a server and a skill that it fails to list, and leaves out its contributors' skills", async () => {
    const rest = { '.mcp.json': { s: { command: 'node' } }, '.agents/skills/b/SKILL.md': skill('b') };
    const subject = await load({
      ...files,
      ...rest,
      'package.json': { pi: { skills: ['typo'], prompts: ['prompts/old.md'] } },
    });
    expect(ids(subject)).to.eql(['skill:a', 'server:s', 'command:old']);
    expect(inPackage(subject)).to.eql(['command:old']);
  });
});
