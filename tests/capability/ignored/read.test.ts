import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { loadCommand, loadSubjects } from '../../../src/capability/load.ts';
import { readSubjects } from '../../../src/capability/read.ts';
import { secretsIn } from '../../../src/capability/secrets.ts';
import { inGit } from '../../support/git.ts';
import { CLAUDE, demo, hooks, ids, lintFolder, MARKETPLACE, marketplace, refusal, skill } from '../support.ts';

const TOKEN = `ghp_${'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6'}`;
const BINARY = Buffer.from([0x7f, 0x45, 0x4c, 0x46, 0]);
const SKILL = { 'skills/pdf/SKILL.md': skill('pdf') };
const MODULES = { 'package.json': { dependencies: { dep: '1' } }, 'node_modules/dep/index.js': '' };
const server = (command, ...args) => ({ '.mcp.json': { mcpServers: { s: { command, args } } } });
const hook = (command) => ({ [CLAUDE]: { name: 'demo' }, 'hooks/hooks.json': hooks({ command }) });
const repo = (ignore, files, ...forced) =>
  inGit(demo({ '.gitignore': ignore.replaceAll(' ', '\n'), ...files }), ...forced);
const paths = ({ files }) => files.filter(({ type }) => type !== 'dir').map(({ path }) => path);
const first = async (path, options = {}) => (await loadSubjects(path, options))[0];
const huge = (dir, path) => {
  writeFileSync(join(dir, path), '');
  truncateSync(join(dir, path), 201 * 2 ** 20);
  return dir;
};

describe('files that git ignores', () => {
  it('do not count against the limits, and are not read', async () => {
    const files = { ...SKILL, ...MODULES, 'target/a': '', '.env': 'A=1', 'a.local': '', 'kept.local': '' };
    const dir = huge(repo('target node_modules .env *.local', files, 'kept.local'), 'target/big');
    mkdirSync(join(dir, 'new'));
    for (const name of ['untracked', '.env']) writeFileSync(join(dir, 'new', name), '');
    const subject = await first(dir);
    expect(paths(subject)).to.eql(['.gitignore', 'kept.local', 'new/untracked', 'package.json', 'skills/pdf/SKILL.md']);
    expect(subject.notes).to.eql([]);
  });

  it('are asked of the repository above a subject, and of one inside it', async () => {
    const dir = demo({ '.gitignore': '*.log', 'a/SKILL.md': skill('a'), 'a/x.log': '' });
    inGit(dir);
    mkdirSync(join(dir, 'a/inner'));
    for (const [name, text] of Object.entries({ '.gitignore': '*.tmp', 'y.tmp': '', 'y.log': '' }))
      writeFileSync(join(dir, 'a/inner', name), text);
    inGit(join(dir, 'a/inner'));
    expect(paths(await first(join(dir, 'a')))).to.eql(['SKILL.md', 'inner/.gitignore', 'inner/y.log']);
  });

  it('are none for a subject inside an ignored folder, or outside any repository', async () => {
    const dir = repo('out *.log', {
      'out/a/b/SKILL.md': skill('b'),
      'out/a/b/x.log': '',
      'out/SKILL.md': skill('out'),
    });
    expect(paths(await first(join(dir, 'out/a/b')))).to.eql(['SKILL.md', 'x.log']);
    expect(paths(await first(join(dir, 'out')))).to.include('a/b/x.log');
    expect(paths(await first(demo({ ...SKILL, '.gitignore': '*.log', 'x.log': '' })))).to.include('x.log');
  });

  it("are asked for without running a repository's programs, and where git fails a note says so", async () => {
    const dir = repo('x', { ...SKILL, x: '' });
    execFileSync('git', ['config', 'core.fsmonitor', `touch ${dir}/ran #`], { cwd: dir });
    expect(paths(await first(dir))).to.not.include('x');
    expect(existsSync(join(dir, 'ran'))).to.equal(false);
    writeFileSync(join(dir, '.git/index'), 'junk');
    expect((await first(dir)).notes.join()).to.include('Git could not say');
  });

  it('are masked, and not linted, where they hold secrets', async () => {
    const files = { ...SKILL, '.env.local': `A=${TOKEN}`, 'only/.env': 'API_KEY=Zx81kQp0Lm3vB7n2' };
    const dir = repo('*.local .env', files);
    const subject = await first(dir);
    expect(paths(subject)).to.eql(['.gitignore', 'skills/pdf/SKILL.md']);
    expect(secretsIn(subject)).to.include.members([TOKEN, 'Zx81kQp0Lm3vB7n2']);
    expect(lintFolder(dir)).to.eql([]);
  });

  it('do not hide a secret in a file that is tracked all the same', () => {
    const dir = repo('.env', { ...SKILL, '.env': `A=${TOKEN}` }, '.env');
    expect(lintFolder(dir).map(({ rule }) => rule)).to.eql(['secret']);
  });
});

describe('ignored files that a subject relies on', () => {
  const IGNORED = 'dist target junk node_modules .env* *.local* _version.py';
  const BUILD = {
    ...{ 'dist/a.js': '', 'dist/lib/b.js': '', 'dist/.env': '', 'dist/c.local.json': '', 'junk/x.js': '' },
    ...{ 'target/release/x': BINARY, 'target/release/x.d': '' },
  };
  const DIST = ['dist/a.js', 'dist/lib/b.js'];
  const DEP = ['node_modules/dep/index.js'];
  const ROOT = '${CLAUDE_PLUGIN_ROOT}';
  const runs = (text, name = 'run.js') => ({ ...hook(`"${ROOT}/hooks/${name}"`), [`hooks/${name}`]: text });
  const MAKES = { ...MODULES, 'package.json': { scripts: { make: 'tsc' }, devDependencies: { dep: '1' } } };
  const cases = {
    'a script that a launcher is given': [
      {
        ...hook(`${ROOT}/hooks/run start`),
        'hooks/run': '#!/bin/sh\n"$DIR/$1"',
        'hooks/start': '#!/bin/sh\nnode $DIR/../dist/a.js',
      },
      DIST,
    ],
    'nothing that only a comment or the end of a sentence names': [
      { ...runs('// See ../dist/a.js'), 'skills/a/SKILL.md': skill('a', '', 'Find the target. Skip dist/ and .env.') },
      [],
    ],
    "a server's script": [server('node', `${ROOT}/dist/a.js`), DIST],
    "a server's binary": [server('./target/release/x'), ['target/release/x']],
    'a path with a variable in it': [
      runs('exec "$(dirname "$0")/../target/$PROFILE/x"', 'run.sh'),
      ['target/release/x'],
    ],
    'an import with no extension': [runs("require('../dist/a')"), DIST],
    'a joined path': [runs("spawn(join(root, 'target', 'release', 'x'))"), ['target/release/x']],
    'a word that only spells a folder': [runs("if (kind === 'target') junk(); // https://a.example/dist/a.js"), []],
    'a script of package.json': [
      { ...server('npm', 'start'), 'package.json': { scripts: { start: 'node dist/a.js' } } },
      DIST,
    ],
    'the bin of package.json': [{ ...SKILL, ...MODULES, 'package.json': { bin: 'dist/a.js' } }, DIST],
    'a folder in crosslab.yaml': [{ ...SKILL, 'crosslab.yaml': '# junk/\nenv: { A: dist/lib }' }, ['dist/lib/b.js']],
    'a bare folder in crosslab.yaml': [{ ...SKILL, 'crosslab.yaml': 'env:\n  A: dist\n  B: the target is junk' }, DIST],
    "a skill's reference": [
      { 'SKILL.md': skill('demo', '', 'The target is in [this](ref.md).'), 'ref.md': 'Run dist/a.js.' },
      DIST,
    ],
    "a Python package's version": [
      { ...server('uv', 'run', 'tides'), 'tides/__init__.py': '', 'tides/_version.py': '' },
      ['tides/_version.py'],
    ],
    "a server's dependencies": [{ ...server('node', 's.js'), 's.js': '', ...MODULES }, DEP],
    "a hook's dependencies": [{ ...runs("import './b.js'"), 'hooks/b.ts': "import 'dep'", ...MODULES }, DEP],
    'no dependencies for a hook that imports none': [{ ...runs("require('fs'); import 'node:os'"), ...MODULES }, []],
    "no dependencies for another's server": [{ ...server('npx', '-y', 'other'), ...MODULES }, []],
    'the dependencies of the build under prepare': [
      { ...SKILL, ...MAKES, 'crosslab.yaml': 'prepare: [[npm, run, make]]' },
      DEP,
    ],
    'none where prepare installs them': [
      { ...SKILL, ...MAKES, 'crosslab.yaml': 'prepare: [[npm, ci], [npm, run, make]]' },
      [],
    ],
  };
  for (const [name, [files, wanted]] of Object.entries(cases)) {
    it(name, async () => {
      const subject = await first(repo(IGNORED, { ...BUILD, ...files }));
      expect(paths(subject).filter((path) => /^(dist|target|junk|node_modules)\/|_version/.test(path))).to.eql(wanted);
      expect(subject.notes.some((note) => note.includes('will not have'))).to.equal(wanted.length > 0);
    });
  }

  it('are never private ones, which a note names, unless the user names one as the subject', async () => {
    const files = {
      ...server('node', '--env-file=.env', 's.js'),
      '.env': '',
      'a.local.json': server('x')['.mcp.json'],
    };
    const dir = repo(IGNORED, files);
    const subject = await first(dir);
    expect(paths(subject)).to.not.include('.env');
    expect(subject.notes.join()).to.include('Left out ".env"');
    expect(ids(await first(join(dir, 'a.local.json')))).to.eql(['server:s']);
  });

  it('are left out, with a note, where they pass the limits', async () => {
    const files = { ...server('node', 's.js'), 's.js': '', ...MODULES };
    const subject = await first(huge(repo(IGNORED, files), 'node_modules/big'));
    expect(paths(subject)).to.not.include(DEP[0]);
    expect(subject.notes.join()).to.include('Left out "node_modules"');
  });

  it('include generated parts in the usual places, and the config', async () => {
    const files = { [CLAUDE]: { name: 'demo' }, ...SKILL, ...server('x'), 'crosslab.yaml': 'env: { A: b }' };
    const subject = await first(
      repo('skills/* .mcp.json crosslab.yaml', { ...files, 'skills/.gitkeep': '' }, 'skills/.gitkeep'),
    );
    expect([ids(subject), subject.config.env]).to.eql([['skill:pdf', 'server:s'], { A: 'b' }]);
    expect(subject.notes.join()).to.include('will not have');
  });

  it('include what a tracked link leads to, and a plugin that a marketplace lists', async () => {
    const linked = repo('dist', { [CLAUDE]: { name: 'demo' }, 'dist/skills/a/SKILL.md': skill('a'), ...server('x') });
    symlinkSync('dist/skills', join(linked, 'skills'));
    expect(ids(await first(linked))).to.include('skill:a');
    const listed = {
      [MARKETPLACE]: marketplace({ name: 'p', source: './dist/p' }),
      'dist/p/skills/a/SKILL.md': skill('a'),
    };
    const plugin = await first(repo('dist', listed), { plugin: 'p' });
    expect([ids(plugin), plugin.notes.join().includes('will not have')]).to.eql([['skill:a'], true]);
  });

  it('are searched for parts where nothing else has any', async () => {
    const dir = repo(IGNORED, { 'dist/a/SKILL.md': skill('a'), 'dist/a/b.txt': '', 'junk/x': '', 'target/x': '' });
    const subject = await first(huge(dir, 'target/big'));
    expect(paths(subject)).to.eql(['.gitignore', 'dist/a/SKILL.md', 'dist/a/b.txt']);
    const plugins = repo('plugins', { [`plugins/p/${CLAUDE}`]: { name: 'p' }, 'plugins/p/SKILL.md': skill('p') });
    expect(ids(await first(plugins, { plugin: 'p' }))).to.eql(['skill:p']);
    expect(await refusal(huge(repo(IGNORED, { 'target/x': '' }), 'target/big'))).to.include('nothing to test');
  });

  it("include what the author's tests name, for those tests alone", () => {
    const dir = repo(IGNORED, { ...BUILD, ...SKILL, 't/a.scenario.yaml': 'steps: [{ run: node $SUBJECT/dist/a.js }]' });
    expect(paths(readSubjects(dir, { forTests: true }).whole))
      .to.include.members(DIST)
      .and.not.include('junk/x.js');
    expect(paths(readSubjects(dir).whole)).to.not.include(DIST[0]);
  });

  it('include what a command and its variables name', async () => {
    const dir = repo(IGNORED, { ...BUILD, ...MODULES, 'dist/a.js': "import 'dep'" });
    const subject = await loadCommand(['node', join(dir, 'dist/a.js')], dir, { TOOL: 'target/release/x' });
    expect(paths(subject)).to.eql(['.gitignore', ...DIST, ...DEP, 'package.json', 'target/release/x']);
    expect(subject.notes.join()).to.include('will not have');
  });
});
