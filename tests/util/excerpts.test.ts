import { expect } from 'chai';
import { shortSpans } from '../../src/report/excerpt.ts';
import { evidence } from '../../src/util/checks.ts';

const lines = (count, text) => Array.from({ length: count }, (_, at) => `${text} ${at}`).join('\n');
const shown = (log) => shortSpans(evidence('stderr', '', log, 1200)[0]).join('');

describe('an excerpt of a log', () => {
  const frames = lines(40, '    at Module._load (node:internal/modules/cjs/loader:1038)');
  const cause = `Error: Cannot find module '/${'deep/'.repeat(30)}helper.js'`;

  it('keeps the line with the cause, however much stands around it', () => {
    expect(shown(`${lines(90, 'Starting step')}\n  throw err;\n${cause}\n${frames}\nNode.js v20`)).to.include(
      `\n${cause}\n`,
    );
  });

  it("takes Python's last line for the cause", () => {
    const trace = (error) => `Traceback (most recent call last):\n${lines(30, '  File "a.py", line')}\n${error}`;
    expect(shown(`${trace('KeyError: 1')}\n${trace("ModuleNotFoundError: No module named 'x'")}`)).to.match(
      /named 'x'$/,
    );
  });

  it('starts at a line, and says that something is left out', () => {
    expect(shown(lines(200, 'All is well so far in step'))).to.match(/^…\nAll is well so far in step \d+\n.*199$/s);
  });
});
