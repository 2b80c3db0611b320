import { expect } from 'chai';
import { diffTrees, sha256 } from '../../src/util/tree-diff.ts';

const file = (path, text, mode = 0o644) => ({ path, type: 'file', mode, data: Buffer.from(text) });
const link = (path, target) => ({ path, type: 'link', target });

describe('two trees', () => {
  it('differ in content, mode, type and target', () => {
    const before = [file('a', '1'), file('b', '1'), file('c', '1'), link('d', 'a'), file('gone', ''), file('same', '')];
    const after = [
      file('a', '2'),
      file('b', '1', 0o755),
      link('c', 'a'),
      link('d', 'b'),
      file('new', ''),
      file('same', ''),
    ];
    expect(diffTrees(before, after).map(({ path, change }) => `${path} ${change}`)).to.eql([
      ...['a changed', 'b changed', 'c changed', 'd changed', 'gone removed', 'new added'],
    ]);
  });

  it('are compared by hash where one side has no bytes', () => {
    const listed = [{ path: 'a', type: 'file', mode: 0o644, hash: sha256('1') }];
    expect([diffTrees(listed, [file('a', '1')]).length, diffTrees(listed, [file('a', '2')]).length]).to.eql([0, 1]);
  });
});
