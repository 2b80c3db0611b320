import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execaSync } from 'execa';
import { readTree } from '../../../../src/capability/read-tree.ts';
import { Tree } from '../../../../src/capability/tree.ts';
import { applyChanges, changesBetween, diffOf } from '../../../../src/suites/run/explain/patch.ts';
import { varied } from '../../../../src/suites/run/explain/variation.ts';
import { varyBytes } from '../../../../src/suites/run/explain/vary/bytes.ts';
import { changingField } from '../../../../src/suites/run/explain/vary/frontmatter.ts';
import { folder } from '../../../support/cli.ts';

function subject() {
  const dir = folder({
    'a/SKILL.md': '\ufeff---\nname: a\n---\nA',
    'b/source.md': 'B\n',
    'c/skill.md': 'C\n',
    'run.sh': '#!/bin/sh\n',
  });
  symlinkSync('source.md', join(dir, 'b/SKILL.md'));
  const { files } = readTree(dir, dir);
  const repairs = ['a/SKILL.md', 'b/SKILL.md', 'c/skill.md', 'run.sh'].flatMap((file) => [
    ...varyBytes(new Tree(files), file),
  ]);
  const mended = varied(files, repairs);
  return { dir, mended, changes: changesBetween(files, mended) };
}

describe('the patch of explain', () => {
  it('is written with its links, names and modes', () => {
    const { dir, mended, changes } = subject();
    expect(changes).to.have.length(5);
    applyChanges(dir, changes);
    expect(changesBetween(readTree(dir, dir).files, mended)).to.eql([]);
  });

  it('gives the same files when git applies it', () => {
    const { dir, mended, changes } = subject();
    execaSync('git', ['apply'], { cwd: dir, input: changes.map(diffOf).join('') });
    expect(changesBetween(readTree(dir, dir).files, mended)).to.eql([]);
  });

  it('is not written at all if one file has changed meanwhile', () => {
    const { dir, changes } = subject();
    writeFileSync(join(dir, 'run.sh'), 'Mine.');
    expect(() => applyChanges(dir, changes)).to.throw('run.sh changed while');
    expect(readFileSync(join(dir, 'a/SKILL.md'), 'utf8')).to.match(/^\ufeff/);
  });

  it("keeps a file's comments and line ends", () => {
    const data = Buffer.from('---\r\n# Mine.\r\na: x: y\r\nb: 1\r\n---\r\na: body\r\n');
    const [file] = varied(
      [{ path: 'f', type: 'file', data }],
      [{ apply: changingField('f', 'a', (end) => `a: "x: y"${end}`) }],
    );
    expect(file.data.toString()).to.equal('---\r\n# Mine.\r\na: "x: y"\r\nb: 1\r\n---\r\na: body\r\n');
  });
});
