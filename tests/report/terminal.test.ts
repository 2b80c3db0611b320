import { Writable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import { expect } from 'chai';
import stringWidth from 'string-width';
import { renderReport } from '../../src/report/terminal/final.ts';
import { lineDisplay, liveDisplay } from '../../src/report/terminal/progress.ts';
import { mixedReport } from './mixed.ts';
import { AGENTS, cell, check, eventsOf, hostileReport, ladder, reportOfCells, skillsReport } from './samples.ts';

const PIPE = { width: 120, color: false, wrap: false };
const print = (report, screen = {}) => renderReport(report, { ...PIPE, ...screen }, 'out/index.html');
const occurrences = (text, needle) => text.split(needle).length - 1;

function sink(properties = {}) {
  const stream = new Writable({
    write(chunk, _, done) {
      stream.text += chunk;
      done();
    },
  });
  return Object.assign(stream, { text: '', ...properties });
}

describe('the terminal report', () => {
  it('shows each agent, the grid, and for a failure its cause, evidence, hint and rerun command', () => {
    expect(print(skillsReport(2, ['claude-code', 'codex']))).to.equal(`
claude-code 1.2.3  ✓ works   2 of 2 parts work
codex 1.2.3        ✗ broken  1 of 2 parts work, 1 broken

                 claude-code  codex
skills
  skill:skill-0  ✓ works      ✓ works
  skill:skill-1  ✓ works      ✗ broken

✗ The agent never named "skill-1" to the model.
  Where: skill:skill-1 in codex
  At: skills/skill-1/SKILL.md:1
  Check: advertised
  Skills listed (what the model saw):
  │ ## Skills
  │ - other: Does things.
  Hint: Save SKILL.md without a byte-order mark.
  Rerun: crosslab run skills --framework codex

\`crosslab explain SUBJECT\` finds each cause by experiment, and proves a patch.

✗ Failed: 3 of 4 parts work, 1 broken. Checks: 1 failed, 17 passed, 2 skipped (2 cells, 4.2 s)
Report: out/index.html
`);
  });

  it('keeps the grid of 100 skills and its one failure on one screen', () => {
    const text = print(skillsReport(100));
    expect(text.split('\n').length - AGENTS.length).to.be.below(24);
    expect(text).to.match(/skill:skill-1 .*✗ broken/);
    expect(text).to.match(/99 skills +✓ works/);
  });

  for (const width of [30, 60, 80, 200]) {
    it(`fits ${width} columns with 7 and with 30 frameworks, and names each`, () => {
      for (const frameworks of [AGENTS, Array.from({ length: 30 }, (_, index) => `client-${index}`)]) {
        const checks = [...ladder('技能'.repeat(30), true), ...ladder('b')];
        const text = print(reportOfCells(frameworks.map((id) => cell('s', id, checks))), { width, wrap: true });
        const lines = text.split('\n').filter((line) => !line.includes('Rerun:'));
        expect(lines.filter((line) => stringWidth(line) > width)).to.eql([]);
        for (const id of frameworks) expect(text).to.include(id);
      }
    });
  }

  it('tells a failure once across parts and frameworks, and different failures apart', () => {
    const other = check('advertised', 'skill:c', 'fail', { message: 'Something else.' });
    const checks = [...ladder('pdf', true), ...ladder('xls', true), other];
    const text = print(reportOfCells(['one', 'two'].map((id) => cell('s', id, checks))));
    expect(occurrences(text, 'never named')).to.equal(1);
    expect(text).to.include('never named "<name>" to the model.\n  Where: skill:pdf, skill:xls in one, two');
    expect(text).to.include('Something else.\n  Where: skill:c in one, two');
  });

  it('gives every file and every command of a shared failure, and says whose evidence it shows', () => {
    const text = print(mixedReport());
    expect(text).to.include('At: skills/pdf/SKILL.md:1, skills/xls/SKILL.md:1');
    expect(text).to.include('Evidence from: skill:pdf (office) in codex');
    for (const cell of ['office --framework codex', 'office --framework continue', 'sheets --framework codex'])
      expect(text).to.include(`Rerun: crosslab run ${cell}`);
  });

  it('explains the words in the grid that do not explain themselves', () => {
    expect(print(mixedReport())).to.include(
      '\n○ only loads: A real agent took it, but nothing in this run made the agent use it.\n',
    );
  });

  it('tells a lint finding once, of no agent, and keeps it out of the grid', () => {
    const text = print(mixedReport());
    expect(text).to.include('! Lint: Its file starts with a byte-order mark.\n  Where: skill:pdf (office)\n');
    expect(text).to.match(/skill:pdf +✓ works +✗ broken +✗ broken +✓ works +✓ works +□ files only\n/);
  });

  it('does not blame one agent for what several did', () => {
    const dropped = ([id, name]) => cell('s', id, [check('used', 'skill:a', 'fail', { message: `${name} lost it.` })]);
    const cells = Object.entries({ copilot: 'GitHub Copilot CLI', opencode: 'OpenCode' }).map(dropped);
    expect(print(reportOfCells(cells))).to.include('Each of GitHub Copilot CLI and OpenCode lost it.');
    expect(print(reportOfCells(cells.slice(1)))).to.include('OpenCode lost it.');
  });

  it('does not show a part as passed when the fault of another cut its ladder short', () => {
    const checks = [check('installed', 'tool:a/b'), check('used', 'tool:a/b', 'skip', { cause: 'not-reached' })];
    expect(print(reportOfCells([cell('s', 'one', checks)]))).to.include('tool:a/b  △ untested');
  });

  it('says once that no agent ran in several frameworks', () => {
    const noted = ([id, name]) => cell('s', id, ladder('a'), { notes: [`No agent ran: ${name} is config-only.`] });
    const cells = Object.entries({ droid: 'Factory Droid', vscode: 'Visual Studio Code' }).map(noted);
    expect(print(reportOfCells(cells))).to.include('- droid, vscode: No agent ran: each one is config-only.');
  });

  it('gives the reason of a skip, but not of a rung that was not reached', () => {
    const skip = (part) => check('used', part, 'skip', { message: 'It needs arguments.' });
    const text = print(reportOfCells([cell('s', 'one', [...ladder('a', true), skip('tool:x/y'), skip('tool:x/z')])]));
    expect(text).to.include('It needs arguments. (tool:x/y, tool:x/z in one)');
    expect(text).not.to.include('Not reached');
  });

  it('says where no agent ran and where the network was open', () => {
    const open = { sandbox: { kind: 'local', networkBlocked: false } };
    const cells = [cell('s', 'one', ladder('a'), open), cell('s', 'two', ladder('a'), { notes: ['No agent ran.'] })];
    expect(print(reportOfCells(cells))).to.include('- one: The network was not blocked.\n  - two: No agent ran.');
  });

  it("shows the end of a cell's stderr with an error that has no evidence", () => {
    const stderr = { kind: 'stderr', label: 'stderr', text: `${'noise\n'.repeat(200)}out of memory` };
    const timeout = check('completed', 'cell', 'error', { message: 'Timed out.' });
    const text = print(reportOfCells([cell('s', 'one', [timeout], { evidence: [stderr] })]));
    expect(text)
      .to.include('Could not test: Timed out.\n  Where: s in one')
      .and.include('│ out of memory')
      .and.include('Incomplete');
    expect(occurrences(text, 'noise')).to.be.below(10);
  });

  it('counts the checks of a cell with no framework', () => {
    const checks = Array.from({ length: 100 }, (_, index) =>
      check(`step-${index}`, 'stage:1', index ? 'pass' : 'fail'),
    );
    expect(print(reportOfCells([cell('s', null, checks)]))).to.include('stage:1  ✗ 1 failed, 99 passed');
  });

  it('shows an expected failure with its reason, under a passing verdict', () => {
    const text = print(reportOfCells([cell('s', 'one', [check('used', 'skill:a', 'fail', { expected: 'Known.' })])]));
    expect(text)
      .to.include('skill:a  ~ known failure')
      .and.include('Expected: Known.')
      .and.include('~ Passed: 0 of 1 part works, 1 broken. Checks: 1 failed as expected');
  });

  it('has the same words with colour', () => {
    const coloured = print(skillsReport(3), { color: true });
    expect(coloured).to.include('\u001b[31m');
    expect(stripVTControlCharacters(coloured)).to.equal(print(skillsReport(3)));
  });

  it('lets no control character or workflow command through, wherever lines wrap', () => {
    const report = hostileReport();
    const stream = sink();
    const display = lineDisplay(stream, PIPE);
    for (const event of eventsOf(report.cells)) display.event(event);
    display.progress('::error::injected');
    display.close();
    for (const text of [
      stream.text,
      print(report),
      ...[20, 33, 80].map((width) => print(report, { width, wrap: true })),
    ]) {
      expect(text).to.include('injected');
      expect(text).not.to.match(/[^\P{Cc}\n]|\u202e|^\s*::|##\[/mu);
    }
  });
});

describe('live progress', () => {
  it('shows the table so far and the cells that are running', async () => {
    const stream = sink({ columns: 80, rows: 24 });
    const display = liveDisplay(stream, () => PIPE);
    for (const event of eventsOf(skillsReport(1, ['one', 'two']).cells).slice(0, 4)) display.event(event);
    while (!stream.text) await new Promise((resolve) => setTimeout(resolve, 30));
    display.close();
    expect(stream.text).to.match(/skill:skill-0 +✓ works +·/);
    expect(stream.text).to.match(/skills\/two \d+ s\n1\/2 cells/);
  });
});
