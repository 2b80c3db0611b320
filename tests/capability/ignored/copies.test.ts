import { join } from 'node:path';
import { expect } from 'chai';
import { readForPack } from '../../../src/capability/ignored/copies.ts';
import { readProject } from '../../../src/suites/test/stages/project.ts';
import { inGit } from '../../support/git.ts';
import { demo } from '../support.ts';

const generated = ({ files }) =>
  files.flatMap(({ type, path }) => (type === 'file' && /(^|\/)(gen|\.env)/.test(path) ? path : []));
const IGNORED = { '.gitignore': 'gen*\n.env\n', '.env': '', 'gen-unused/a': '' };

describe('copies of a checkout', () => {
  it('for a pack have the ignored files that the package lists, starts or imports', () => {
    const dir = inGit(
      demo({
        ...IGNORED,
        'p/package.json': { bin: 'gen-bin/a.js', files: ['gen-assets/**/*', '.env'] },
        'p/src/a.ts': "import './gen-types.js';",
        ...{ 'p/gen-bin/a.js': '', 'p/gen-assets/a/b.png': '', 'p/src/gen-types.ts': '', 'p/.env': '' },
      }),
    );
    expect(generated(readForPack(dir, dir, [{ name: 'p', dir: 'p', fields: {} }], 'p'))).to.eql([
      'p/gen-assets/a/b.png',
      'p/gen-bin/a.js',
      'p/src/gen-types.ts',
    ]);
  });

  it('for shell stages have the history, and the ignored files that the stages and the set-up name', () => {
    const script = 'tests/unit/a/assertions.sh';
    const dir = inGit(demo({ ...IGNORED, [script]: '"$HERE/gen-a/x" --help', 'gen-a/x': '', 'gen-bin/y': '' }));
    const copy = readProject(dir, [join(dir, script)], ['PATH=$HERE/gen-bin:$PATH']);
    expect(generated(copy)).to.have.members(['gen-a/x', 'gen-bin/y']);
    expect(copy.files.map(({ path }) => path)).to.include('.git/HEAD');
    expect(copy.notes.join()).to.include('will not have');
  });
});
