import { join } from 'node:path';
import { expect } from 'chai';
import { LabError } from '../../../src/contract/errors.ts';
import { installerCases } from '../../../src/suites/installer/cases.ts';
import { readSpec } from '../../../src/suites/installer/spec.ts';
import { folder } from '../../support/cli.ts';

const SOUND = 'name: mine\nmcp:\n  install: [tool, add, "{name}", "${HOME}"]\n  remove: [tool, remove, "{name}"]\n';
const fileOf = (text) => join(folder({ 'mine.yaml': text }), 'mine.yaml');
const casesOf = (name, options = {}) =>
  installerCases(name, { scope: 'user', agents: true, out: 'out', ...options }, { backend: async () => ({}) });
const frameworksOf = async (...args) => (await casesOf(...args)).map(({ framework }) => framework);

describe('what `crosslab installer` is given', () => {
  it('reads a file the same however it was saved', async () => {
    const saved = `\uFEFF# mine\n\n${SOUND}prepare:\n  # - [make]\n`.replaceAll('\n', '\r\n');
    expect(await readSpec(fileOf(saved))).to.deep.equal(await readSpec(fileOf(SOUND)));
  });

  it('selects the frameworks that a known tool has ids for, and all with a place for any other', async () => {
    expect(await frameworksOf('add-mcp'))
      .to.include('cursor')
      .and.not.include('junie');
    expect(await frameworksOf(fileOf(SOUND)))
      .to.include('junie')
      .and.not.include('librechat');
    expect(await frameworksOf('builtin', { framework: ['Roo', 'roo-code'] })).to.deep.equal(['roo-code']);
  });

  for (const [what, name, options, says] of [
    ['a misspelt name', 'add-mpc', {}, 'Did you mean "add-mcp"?'],
    ['cap without its files', 'cap', {}, '--files'],
    ['an unknown home', 'builtin', { home: ['lived'] }, 'Did you mean "lived-in"?'],
    [
      'a shell string',
      fileOf(SOUND.replace(/\[tool, remove.*/, 'tool remove')),
      {},
      'mine.yaml:4: mcp.remove: must be a list',
    ],
    ['an unknown placeholder', fileOf(SOUND.replace('{name}', '{nmae}')), {}, '{nmae} is no placeholder'],
    ['a placeholder without quotes', fileOf(SOUND.replace('"{name}"', '{name}')), {}, 'in quotes'],
    ['a misspelt key', fileOf(SOUND.replace('mcp:', 'skills:')), {}, 'Did you mean "skill"?'],
    ['`hook` for `hooks`', fileOf(SOUND.replace('mcp:', 'hook:')), {}, 'Did you mean "hooks"?'],
    ['an event for a server', fileOf(SOUND.replace('{name}', '{event}')), {}, '{event} is no placeholder'],
    ['a word for a switch', fileOf(`${SOUND}usesAgent: claude\n`), {}, 'mine.yaml:5: usesAgent: must be true or false'],
    ['no kind at all', fileOf('name: mine\n'), {}, 'at least one of mcp, skill and bundle'],
    ['a missing folder', fileOf(`${SOUND}files: ./dist\n`), {}, 'is not a folder'],
    ['an id for an unknown framework', fileOf(`${SOUND}frameworks: { kodex: x }\n`), {}, 'Did you mean "codex"?'],
  ]) {
    it(`refuses ${what}`, async () => {
      const error = await casesOf(name, options).catch((error) => error);
      expect(error).to.be.instanceOf(LabError);
      expect(`${error.message} ${error.hint}`).to.contain(says);
    });
  }
});
