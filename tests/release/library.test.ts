import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { root } from '../support/cli.ts';

const PROGRAM = join(root, 'tests/release/stored/program.mts');
const node = (...args) => execa(process.execPath, args, { cwd: root, reject: false, all: true });

describe('a program written against release 23ce7ec', function () {
  this.timeout(600_000);

  it('compiles', async () => {
    const flags = ['--ignoreConfig', '--noEmit', '--strict', '--skipLibCheck', '--types', 'node'];
    const target = ['--module', 'nodenext', '--target', 'es2023', '--lib', 'es2023,esnext.disposable'];
    const { exitCode, all } = await node('node_modules/typescript/bin/tsc', ...flags, ...target, PROGRAM);
    expect(exitCode, all).to.equal(0);
  });

  it('runs', async () => {
    expect((await node('--import', 'tsx', PROGRAM)).all).to.equal('The program ran to its end.');
  });

  it('finds the manifest and the command where they were', async () => {
    const { stdout } = await node('-p', "require('crosslab/package.json').bin.crosslab");
    expect(stdout).to.equal('dist/src/cli/main.js');
  });
});
