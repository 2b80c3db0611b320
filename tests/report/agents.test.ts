import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { agentsOf } from '../../src/report/agents.ts';
import { renderBadge } from '../../src/report/badge.ts';
import { buildReport } from '../../src/report/build.ts';
import { renderCompatibility } from '../../src/report/compatibility.ts';
import { prepareFolder } from '../../src/report/folder.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { writeReports } from '../../src/report/write.ts';
import { folder } from '../support/cli.ts';
import { mixedReport } from './mixed.ts';
import { cell, check, eventsOf, HOSTILE, ladder, RUNGS, reportOfCells } from './samples.ts';

const sound = (framework, subject = 's') => cell(subject, framework, ladder('a'));
const standings = (report) => agentsOf(report).map(({ standing }) => standing);
const badgeText = (report) => /<text[^>]*>([^<]*)<\/text>\n<\/g>/.exec(renderBadge(report))[1];
const NO_AGENT = { frameworkVersion: null };

/** The run ends before its last cell does. */
function cutShort(cells) {
  const events = eventsOf(cells);
  return buildReport([...events.slice(0, -2), events.at(-1)]);
}

describe('the result in an agent, where one skill works', () => {
  const CASES = [
    ['works', 'a warning', check('described', 'skill:a', 'warn')],
    ['works', 'a lint finding on a file', check('lint', 'file:a.json', 'warn')],
    ['works', 'a runtime that was found', check('runtime', 'runtime:node')],
    ['partly', 'a part that only loads', check('advertised', 'tool:s/t')],
    ['partly', 'an unsupported part', check('installed', 'hook:Stop', 'skip', { cause: 'unsupported' })],
    ['partly', 'a skip on an unknown kind of part', check('new', 'gadget:g', 'skip')],
    ['broken', 'a failure of an unknown check', check('new', 'skill:a', 'fail')],
    ['broken', 'a failure on an unknown kind of part', check('new', 'gadget:g', 'fail')],
    ['error', 'a cell that did not end', check('completed', 'cell', 'error')],
    ['expected', 'an expected failure', check('removed', 'skill:a', 'fail', { expected: 'Known.' })],
    ['expected', 'an expected error', check('removed', 'skill:a', 'error', { expected: 'Known.' })],
    ['unmet', 'an expectation that no longer holds', check('expected-failure', 'skill:a', 'fail')],
  ];
  for (const [standing, what, other] of CASES) {
    it(`is ${standing} beside ${what}`, () =>
      expect(standings(reportOfCells([cell('s', 'one', [...ladder('a'), other])]))).to.eql([standing]));
  }

  it('is unfinished if another subject never ran there', () => {
    const report = cutShort([sound('one'), sound('two'), sound('one', 't'), sound('two', 't')]);
    expect(standings(report)).to.eql(['works', 'unfinished']);
    expect(report.notRun.map(({ id }) => id)).to.eql(['t/two']);
  });

  it('is only passed in a suite that proves no parts', () => {
    expect(standings(reportOfCells([cell('s', 'one', ladder('a'), { suite: 'installer' })]))).to.eql(['passed']);
  });

  it('is works only if an agent ran, every part works, and no check failed or erred', () => {
    const checks = fc.record({
      id: fc.constantFrom(...RUNGS, 'used', 'lint', 'required'),
      part: fc.constantFrom('skill:a', 'skill:a', 'hook:b', 'cell', 'file:c'),
      status: fc.constantFrom('pass', 'pass', 'pass', 'warn', 'fail', 'skip', 'error'),
      expected: fc.constantFrom(undefined, 'Known.'),
    });
    let claims = 0;
    const property = fc.property(fc.array(checks, { maxLength: 4 }), fc.boolean(), (some, agentRan) => {
      const all = some.map(({ id, part, status, expected }) => check(id, part, status, { expected }));
      const report = reportOfCells([cell('s', 'one', all, agentRan ? {} : NO_AGENT)]);
      if (standings(report)[0] !== 'works') return;
      claims++;
      expect([agentRan, ...new Set(report.cells[0].parts.map(({ proof }) => proof))]).to.eql([true, 'works']);
      expect(report.summary).to.include({ fail: 0, error: 0 });
    });
    fc.assert(property, { seed: 1, numRuns: 3000 });
    expect(claims).to.be.above(10);
  });
});

describe('the compatibility table', () => {
  it("gives each subject's result in each agent, with its version", () => {
    const [, office, sheets] = renderCompatibility(mixedReport()).split('### Where ');
    expect(office).to.include('| claude-code | 1.2.3 | ✅ works | 2 of 2 parts work |');
    expect(office)
      .to.include('| continue | 1.2.3 | ❌ broken |')
      .and.include('| cursor | no agent ran | 📄 files only |');
    expect(sheets).to.include('| continue | 1.2.3 | ✅ works |').and.include('| qwen-code | 1.2.3 | 🔵 only loads |');
  });

  it('lists an agent that never ran as unfinished', () => {
    expect(renderCompatibility(cutShort([sound('one'), sound('two')]))).to.include('| two |  | 🔸 unfinished |');
  });

  it('keeps hostile text escaped', () => {
    const report = reportOfCells([cell(HOSTILE, HOSTILE, ladder('a'), { frameworkVersion: HOSTILE })], [HOSTILE]);
    const text = renderCompatibility(report).replace(/^<!--.*/, '');
    expect(text).to.include('img src');
    expect(text.replace(/\\./g, '')).not.to.match(/[<[`]|^# Heading/m);
  });
});

describe('the badge', () => {
  const broken = (framework) => cell('s', framework, ladder('a', true));
  const filesOnly = cell('s', 'client', [check('installed', 'skill:a')], NO_AGENT);
  const CASES = [
    ['works in 2 of 2 agents', [sound('one'), sound('two'), filesOnly]],
    ['works in 1 of 2 agents, broken in 1', [sound('one'), sound('two'), broken('two@latest')]],
    [
      'works in 1 of 3 agents, broken in 1',
      [sound('one'), broken('two'), cell('s', 'three', [check('completed', 'cell', 'error')], NO_AGENT)],
    ],
    ['broken in 1 of 1 agent', [broken('one')]],
    ['partly proven in 1 of 1 agent', [cell('s', 'one', [...ladder('a'), check('advertised', 'tool:s/t')])]],
    ['partly proven in 1 of 1 agent', [sound('one'), cell('t', null, [check('installed', 'plugin:t', 'skip')])]],
    ['not proven', [filesOnly]],
  ];
  for (const [text, cells] of CASES) {
    it(`says "${text}" of ${cells.map(({ id }) => id).join(', ')}`, () => {
      expect(badgeText(reportOfCells(cells))).to.equal(text);
      expect(renderBadge(reportOfCells(cells)).includes('#19753e')).to.equal(text === 'works in 2 of 2 agents');
    });
  }

  it('names the versions in its title', () => {
    expect(renderBadge(reportOfCells([sound('one'), broken('two')]))).to.include(
      'one 1.2.3: works. two 1.2.3: broken.',
    );
  });

  it('claims nothing of a run that was cut short', () => {
    expect(badgeText(cutShort([sound('one'), sound('two')]))).to.equal('incomplete');
  });

  it('and the table are written for a whole run, and are gone after a shard or another suite', async () => {
    const [start, ...rest] = eventsOf([sound('one')]);
    const shard = buildReport([{ ...start, shard: { index: 1, total: 2 } }, ...rest]);
    const dir = folder();
    const filesAfter = async (report) => {
      await prepareFolder(dir);
      writeReports(dir, report);
      return readdirSync(dir).filter((name) => name.startsWith('crosslab-'));
    };
    for (const other of [shard, reportOfCells([cell('s', 'one', ladder('a'), { suite: 'installer' })])]) {
      expect(await filesAfter(mixedReport())).to.eql(['crosslab-badge.svg', 'crosslab-compatibility.md']);
      expect(await filesAfter(other)).to.eql([]);
    }
    expect(String(renderPage(shard)))
      .to.include('shard 1 of 2')
      .and.not.include('proven to work');
  });
});
