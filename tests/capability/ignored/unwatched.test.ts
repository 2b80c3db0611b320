import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { unwatchedIn } from '../../../src/capability/ignored/unwatched.ts';
import { inGit } from '../../support/git.ts';
import { demo } from '../support.ts';

describe('--watch', () => {
  it('stays out of the depths of an ignored folder that is past the limits', () => {
    const dir = inGit(demo({ '.gitignore': 'target\ndist', 'target/big': '', 'dist/a/b/c.js': '' }));
    truncateSync(join(dir, 'target/big'), 201 * 2 ** 20);
    const isUnwatched = unwatchedIn(dir);
    const paths = ['target/debug/deps/a', 'target/debug/x', 'dist/a/b/c.js'];
    expect(paths.filter((path) => isUnwatched(join(dir, path)))).to.eql(['target/debug/deps/a']);
  });
});
