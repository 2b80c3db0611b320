import { expect } from 'chai';
import { asWritten } from '../../../src/suites/run/checks/skills.ts';

describe("a description with the agent's label in it", () => {
  const written = 'Formats tables for print, with rules and captions. Use this skill when a table is ragged.';
  const isWhole = (description, label) => asWritten({ name: 'a', description, label }, written) === written;
  const sent = 'Formats tables for print, with rules and captions When: a table is ragged.';

  it('is whole if only the lead-in is gone', () => {
    expect(isWhole(sent, 'When:')).to.equal(true);
  });

  it('is not if more is, or the driver names no label', () => {
    expect(isWhole(sent.replace(' is ragged', ''), 'When:')).to.equal(false);
    expect(isWhole('Formats tables When: a table is ragged.', 'When:')).to.equal(false);
    expect(isWhole(sent, undefined)).to.equal(false);
  });
});
