import { expect } from 'chai';
import fc from 'fast-check';
import { findingsOf } from '../../src/report/findings.ts';
import { statementOf } from '../../src/report/heading.ts';
import { indentedJson } from '../../src/report/html/indent.ts';
import { cell, check } from './samples.ts';

const statement = (message) => statementOf(check('new', 'skill:a', 'fail', { message }));
const words = (count) => 'word '.repeat(count).trim();

describe('a heading', () => {
  it('is all of a short message, and the first line of one with several', () => {
    expect(statement('It fired. Its context was lost.')).to.eql({
      heading: 'It fired. Its context was lost.',
      rest: '',
    });
    expect(statement('The values differ:\n- a\n+ b')).to.eql({ heading: 'The values differ:', rest: '- a\n+ b' });
  });

  it('ends with a sentence of a long message', () => {
    const [first, second] = [`It ${words(20)}.`, `Then ${words(40)}.`];
    expect(statement(`${first} ${second}`)).to.eql({ heading: first, rest: second });
  });

  it('is never only a short first sentence, which may tell of what went well', () => {
    const message = `It fired. But ${words(60)}.`;
    expect(statement(message).heading).to.match(/^It fired. But (word )+…$/);
    expect(statement(message).rest).to.equal(message);
  });

  it('names the check where there is no message', () => {
    expect(statement(' ').heading).to.equal('The check "new" failed.');
  });
});

describe('a finding of several places', () => {
  const spoken = (...places) => {
    const cells = places.map(([framework, part, message]) =>
      cell('s', framework, [check('used', part, 'fail', { message })]),
    );
    return findingsOf(cells).map(({ check }) => check.message);
  };

  it('names no one part, whatever signs its name has', () => {
    expect(
      spoken(['one', 'command:c++', 'One did not expand /c++.'], ['one', 'command:go', 'One did not expand /go.']),
    ).to.eql(['One did not expand /<name>.']);
  });

  it('counts the agents where they are many', () => {
    const places = ['One', 'Two', 'Six', 'Ten'].map((name) => [name.toLowerCase(), 'skill:a', `${name} lost it.`]);
    expect(spoken(...places)).to.eql(['Each of these 4 lost it.']);
  });
});

describe('JSON that the model saw', () => {
  it('keeps its value and its marked span when it is indented', () => {
    const property = fc.property(fc.jsonValue(), fc.nat(), fc.nat(30), (value, at, length) => {
      const text = JSON.stringify({ value, padding: 'x'.repeat(100) });
      const from = at % text.length;
      const pieces = [text.slice(0, from), text.slice(from, from + length), text.slice(from + length)];
      const indented = indentedJson(pieces);
      const bare = (texts) => texts.map((piece) => piece.replace(/\s/g, ''));
      expect(JSON.stringify(JSON.parse(indented.join('')))).to.equal(text);
      expect(bare(indented)).to.eql(bare(pieces));
      expect(indented.join('')).to.include('\n  "padding": ');
    });
    fc.assert(property, { seed: 1 });
  });

  it('stays as it is if it was cut', () => {
    const pieces = [`{"a":1,"b":"${'x'.repeat(100)}`, '', ' …'];
    expect(indentedJson(pieces)).to.eql(pieces);
  });
});
