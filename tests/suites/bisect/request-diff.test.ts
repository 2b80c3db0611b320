import { expect } from 'chai';
import { requestText } from '../../../src/lab/evidence/request-text.ts';
import { diffRequests } from '../../../src/suites/bisect/request-diff.ts';

const versions = { good: '1.0.0', bad: '2.0.0' };
const sent = (home, text) =>
  requestText([{ body: {}, headers: { authorization: home }, tools: [], supplied: [{ role: 'system', text }] }], {
    home,
  });

describe("the diff of two releases' requests", () => {
  it('is empty where only the headers and the paths of the sandbox differ', () => {
    const texts = { good: sent('/a', 'See /a/file.'), bad: sent('/b', 'See /b/file.') };
    expect(diffRequests(texts, versions, []).patch).to.equal('');
  });

  it('cuts long lines where they differ', () => {
    const line = (word) => `${'x'.repeat(500)} ${word} ${'y'.repeat(500)}\n`;
    const { excerpt } = diffRequests({ good: line('old'), bad: line('new') }, versions, []);
    expect(excerpt.join('\n')).to.match(/^-…x+ old y+…\n\+…x+ new y+…$/);
  });

  it('shows the lines that name the part, however much else changed', () => {
    const noise = (word) => Array.from({ length: 200 }, (_, at) => `${word} ${at}`).join('\n');
    const texts = {
      good: sent('/a', `${noise('old')}\n${'x'.repeat(500)} mcp__s__my_tool`),
      bad: sent('/a', noise('new')),
    };
    const { excerpt, added, removed } = diffRequests(texts, versions, ['tool:s/my-tool']);
    expect([added, removed]).to.eql([200, 201]);
    expect(excerpt.join('\n'))
      .to.match(/^-…x+ mcp__s__my_tool$/m)
      .and.have.length.below(400);
  });
});
