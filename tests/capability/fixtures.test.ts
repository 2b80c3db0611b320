import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { resolveSubject } from '../../src/capability/fixtures.ts';
import { loadSubjects } from '../../src/capability/load.ts';
import { folder, root } from '../support/cli.ts';
import { ids, lintFolder } from './support.ts';

/** For each fixture, its subjects' parts and then what is untested. */
const EXPECTED = {
  'layout-agent-plugin': ['skill:noon-sight server:almanac'],
  'layout-builds': ['skill:tides hook:SessionStart hook:experimental.chat.system.transform'],
  'layout-configs': ['skill:tides'],
  'layout-installer': ['skill:tides'],
  'layout-second-plugin': ['skill:tides'],
  'layout-claude-no-manifest': ['skill:galley hook:SessionStart command:menu subagent:cook'],
  'layout-claude-plugin': ['skill:log-format server:clock command:log-entry'],
  'layout-codex-plugin': ['skill:fathoms server:lead-line'],
  'layout-gemini-extension': ['server:glass command:weather:forecast instructions:CONTEXT.md'],
  'layout-instructions': ['instructions:AGENTS.md'],
  'layout-marketplace': ['skill:spring-lines', 'skill:signal-flags', 'skill:running-lights', 'plugin:charts'],
  'layout-mcp-bare': ['server:compass'],
  'layout-multi-vendor': ['skill:scope hook:SessionStart hook:config instructions:GEMINI.md'],
  'layout-project': ['skill:engine skill:bilge hook:SessionStart command:inspect subagent:surveyor'],
  'layout-qwen-extension': ['skill:reefing command:trim instructions:QWEN.md'],
  'layout-skill-folders': ['skill:knots skill:tides skill:clouds'],
  'kind-bundle': ['skill:passage-plan server:wind'],
  'kind-connector-pack': ['capability:kind-connector-pack'],
  'kind-mcp-server': ['server:kind-mcp-server'],
  'kind-prompt': ['capability:kind-prompt'],
  'kind-resource': ['capability:kind-resource'],
  'kind-skill': ['skill:kind-skill'],
  'kind-template': ['capability:kind-template'],
  'kind-tool': ['skill:kind-tool'],
  'kind-workflow': ['capability:kind-workflow'],
};

describe('the fixtures of layouts and kinds', () => {
  for (const name of readdirSync(join(root, 'fixtures')).filter((each) => /^(layout|kind)-/.test(each))) {
    it(`reads ${name}, and lint finds nothing in it`, async () => {
      const subjects = await loadSubjects(resolveSubject(name));
      const found = subjects.map((subject) => [...ids(subject), ...subject.untested.map(({ id }) => id)].join(' '));
      expect(found).to.deep.equal(EXPECTED[name]);
      expect(lintFolder(resolveSubject(name))).to.deep.equal([]);
    });
  }
});

describe('resolveSubject', () => {
  it('prefers a path to a fixture of that name', () => {
    const before = process.cwd();
    process.chdir(folder({ 'hello-skill/SKILL.md': '' }));
    try {
      expect(resolveSubject('hello-skill')).to.equal('hello-skill');
      expect(resolveSubject('hello-mcp')).to.equal(join(root, 'fixtures', 'hello-mcp'));
    } finally {
      process.chdir(before);
    }
  });

  it('suggests the nearest fixture or folder', () => {
    const dir = folder({ 'my-skill/SKILL.md': '' });
    const hint = (typed) =>
      expect(() => resolveSubject(typed))
        .to.throw('no such')
        .with.property('hint');
    hint('helo-skill').that.includes('"hello-skill"');
    hint(join(dir, 'my-skil')).that.includes(`"${join(dir, 'my-skill')}"`);
  });
});
