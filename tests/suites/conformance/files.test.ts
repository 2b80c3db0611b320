import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'chai';
import { belongings } from '../../../src/suites/conformance/carry.ts';
import { loadPlugin } from '../../../src/suites/conformance/plugin.ts';
import { readScenarios } from '../../../src/suites/conformance/provider/files.ts';
import { crosslab, folder } from '../../support/cli.ts';

const refusal = (promise) =>
  promise.then(
    () => expect.fail('it was accepted'),
    (error) => error.message,
  );

describe('scenario files', () => {
  it('are read with a BOM and CRLF, sorted by name, and may share one', async () => {
    const scenario = (name) => `\ufeff# note\r\nname: ${name}\r\nrequest:\r\n  prompt: hi\r\n  env: { N: 1 }\r\n`;
    const read = await readScenarios(
      folder({ '1.yaml': scenario('b'), '2.YML': scenario('a'), '3.yml': scenario('a'), 'x.md': '' }),
    );
    expect(read.map(({ name }) => name)).to.eql(['a', 'a', 'b']);
    expect(read[0]).to.deep.include({ timeout_ms: 10_000, method: 'run', request: { prompt: 'hi', env: { N: '1' } } });
  });

  for (const [files, said] of [
    [{}, 'no *.yaml'],
    [{ 'a.yaml': 'name: " "\nrequest: { prompt: x }' }, 'a.yaml:1: name: must not be blank'],
    [{ 'a.yaml': 'name: a\nrequest: { prompt: x }\nexpected_notifications:\n  - kind: toolCall' }, 'a.yaml:4:'],
  ]) {
    it(`are refused with "${said}"`, async () => expect(await refusal(readScenarios(folder(files)))).to.contain(said));
  }

  it('are listed as name, tab, description', async () => {
    const cwd = folder({ 's/a.yaml': 'name: a\ndescription: |\n  One\n  two\nrequest: { prompt: x }' });
    expect((await crosslab(['list-scenarios', '--scenarios', 's'], { cwd })).stdout).to.equal('a\tOne two');
  });
});

describe('conformance.yaml', () => {
  for (const [yaml, said] of [
    ['stimulus: {}', 'give one of http, file and command'],
    ['stimulus: { file: { path: ../x } }', 'must be relative'],
    ['stimulus: { http: { port: eighty } }', 'port'],
    ['stimulus: { http: { path: webhook } }', 'must start with /'],
    ['stimuli: {}', 'unknown key "stimuli"'],
    ['plugin: gone.js', 'is not a file'],
    ['env: {}', 'not a file'],
  ]) {
    it(`refuses ${yaml}`, async () => {
      expect(await refusal(loadPlugin(folder({ 'conformance.yaml': yaml })))).to.contain(said);
    });
  }
});

describe('what is copied with a plugin', () => {
  const dir = realpathSync(
    folder({
      'app/package.json': '{ "dependencies": { "a": "1" }, "devDependencies": { "dev": "1" } }',
      'app/dist/main.js': '',
      'app/dist/native': '\x7fELF',
      'app/.git/config': '',
      'node_modules/a/package.json': '{ "dependencies": { "b": "1" } }',
      'node_modules/b/index.js': '',
      'node_modules/dev/index.js': '',
    }),
  );
  const filesOf = (file) =>
    [...belongings(join(dir, file))].flatMap(([path, info]) =>
      info.isFile() ? relative(dir, path).replaceAll('\\', '/') : [],
    );

  it("is a script's package and all that it depends on", () => {
    expect(filesOf('app/dist/main.js')).to.have.members([
      ...['app/package.json', 'app/dist/main.js', 'app/dist/native'],
      ...['node_modules/a/package.json', 'node_modules/b/index.js'],
    ]);
  });

  it('is nothing, for a binary', () => expect(filesOf('app/dist/native')).to.eql(['app/dist/native']));
});
