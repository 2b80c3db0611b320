import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { saveArtifacts } from '../../../src/suites/exec/artifacts.ts';
import { folder } from '../../support/cli.ts';

const file = (path) => ({ path, type: 'file', data: Buffer.from('x') });

describe('artifacts', () => {
  it('are new regular files, and never land outside their folder', async () => {
    const outer = folder();
    const unsafe = ['../up', 'a/../../up', `${outer}/absolute`, '..\\up', '.git/config', 'a\nb'].map(file);
    const entries = [...unsafe, { path: 'link', type: 'link', target: outer }, file('link/inside'), file('old')];
    const before = [{ path: 'old', type: 'file', hash: createHash('sha256').update('x').digest('hex') }];
    const { paths, notes } = await saveArtifacts(entries, before, join(outer, 'run'));
    expect(paths).to.eql([join(outer, 'run/link/inside')]);
    expect(readdirSync(outer)).to.eql(['run']);
    expect(notes[0]).to.contain('"../up"').and.contain('"link"');
  });
});
