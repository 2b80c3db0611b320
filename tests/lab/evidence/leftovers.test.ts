import { expect } from 'chai';
import { leftovers } from '../../../src/lab/evidence/leftovers.ts';
import { sha256 } from '../../../src/util/tree-diff.ts';

const TEXT = 'A text that is long enough to be known again.';
const files = [TEXT, '{}'].map((text, index) => ({ path: `${index}.txt`, type: 'file', data: Buffer.from(text) }));
const entry = (path, text = 'other') => ({ path, type: 'file', hash: sha256(text) });
const left = (name, after, before = []) =>
  leftovers({ name, files, parts: [], manifests: [] }, before, after, (path) => path.includes('cache'));

describe('what a subject leaves behind', () => {
  it('is a copy of one of its files, or a file that is named after it', () => {
    expect(left('tides', [entry('~/a', TEXT), entry('~/.tides/state'), entry('~/b', '{}'), entry('~/c')])).to.eql([
      { path: '~/a', copyOf: '0.txt' },
      { path: '~/.tides/state', copyOf: undefined },
    ]);
  });

  it("is never what was there before, or what is the agent's own", () => {
    expect(left('tides', [entry('~/a', TEXT), entry('~/cache/a', TEXT)], [entry('~/a')])).to.eql([]);
    expect(left('skills', [entry('~/.agent/skills/built-in/SKILL.md')])).to.eql([]);
  });
});
