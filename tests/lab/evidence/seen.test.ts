import { expect } from 'chai';
import { showsFile } from '../../../src/lab/evidence/file-text.ts';
import { suppliedText } from '../../../src/lab/evidence/seen.ts';
import { addedSince } from '../../../src/model/script.ts';

const request = (...texts) => ({ tools: [{ name: 't' }], supplied: texts.map((text) => ({ role: 'user', text })) });

describe('a conversation', () => {
  it("shows none of our own prompts as the agent's words, even one that is repeated", () => {
    expect(suppliedText([request('<a>Go on</a>', 'Stop', 'Go on!')], ['Go on', 'Stop', 'Go on'])).to.equal(
      '<a></a>\n\n!\nt: ',
    );
  });

  it('adds a text in a turn even if an earlier turn had the same', () => {
    expect(addedSince(request('a', 'b'), request('a', 'b', 'a')).map(({ text }) => text)).to.eql(['a']);
  });
});

describe('a file that was read', () => {
  it('is not taken from a refusal that uses its words', () => {
    expect([showsFile('That file is secret.', 'secret'), showsFile('1\tsecret', 'secret\r\n')]).to.eql([false, true]);
    expect(showsFile('1 | secret', 'secret')).to.equal(true);
  });

  it('cannot be known if it has no text', () => {
    expect([showsFile('', ' \n'), showsFile('a', 'a\0')]).to.eql([undefined, undefined]);
  });
});
