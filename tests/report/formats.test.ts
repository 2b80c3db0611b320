import { expect } from 'chai';
import { renderAnnotations } from '../../src/report/annotations.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { renderMarkdown } from '../../src/report/markdown.ts';
import { literal } from '../../src/report/markdown-pieces.ts';
import { inertJson } from '../../src/util/printable.ts';
import { mixedReport } from './mixed.ts';
import { cell, check, hostileReport, ladder, reportOfCells, skillsReport } from './samples.ts';

describe('junit.xml', () => {
  it('counts an expected failure as skipped, a warning as passed, and a fault of the run as an error', () => {
    const checks = ['pass', 'warn', 'fail', 'skip', 'error'].map((status) => check(status, 'skill:a', status));
    checks.push(check('known', 'skill:a', 'fail', { expected: 'Known.' }));
    const xml = renderJunit(reportOfCells([cell('s', 'one', checks)], ['Interrupted.']));
    expect(xml).to.include('<testsuites name="crosslab" tests="7" failures="1" errors="2" skipped="2" time="4.200">');
    expect(xml).to.include('<testsuite name="s in one" tests="6" failures="1" errors="1" skipped="2" time="1.900">');
    expect(xml).to.include('<skipped message="Expected (Known.)').and.include('message="Interrupted."');
  });

  it('gives no two suites and no two tests one name, and the first its usual one', () => {
    const checks = [check('lint', 'a'), check('lint (2)', 'a'), check('lint', 'a', 'fail'), check('lint', 'a ')];
    const cells = ['s one', 's  one', 'crosslab'].map((id) => cell('crosslab', null, checks, { id }));
    const xml = renderJunit(reportOfCells(cells, ['Interrupted.']));
    const tests = xml.match(/(?<=<testcase )classname="[^"]*" name="[^"]*"/g);
    expect([tests.length, new Set(tests).size]).to.eql([13, 13]);
    expect(tests[0]).to.equal('classname="s one" name="a lint"');
    expect(new Set(xml.match(/<testsuite name="[^"]*"/g)).size).to.equal(4);
  });

  it('gives a failure its file, evidence, hint and rerun command', () => {
    expect(renderJunit(skillsReport(2))).to.match(
      /file="skills\/skill-1\/SKILL.md"><failure [^<]*- other: Does things[^<]*Hint: Save[^<]*Rerun: crosslab run skills/,
    );
  });
});

describe('summary.md', () => {
  it('has the agents, the grid and its legend, and then the failures as statements', () => {
    const inOrder = [
      '## ❌ crosslab: Failed',
      '| codex | 1.2.3 | ❌ broken | 1 of 2 parts work, 1 broken |',
      '| skill:skill-1 | ✅ works | ❌ broken |',
      '- ✅ works: A real agent used it',
      '### ❌ The agent never named "skill-1" to the model.',
      '- **Check:** advertised',
    ];
    const lines = renderMarkdown(skillsReport(2, ['one', 'codex'])).split('\n');
    expect(lines.flatMap((line) => inOrder.filter((start) => line.startsWith(start)))).to.eql(inOrder);
  });

  it('does not say of a cell that ended well that nothing was checked in it', () => {
    const cells = [
      cell('s', 'one', ladder('a')),
      cell('s', 'two', [...ladder('a'), check('completed', 'cell', 'error')]),
    ];
    expect(renderMarkdown(reportOfCells(cells)))
      .to.include('| s |  | ❓ could not test |')
      .and.not.include('no check');
  });

  it('gives every file and command of a shared failure, and a lint finding once', () => {
    const markdown = renderMarkdown(mixedReport());
    expect(markdown).to.include('skills/pdf/SKILL.md:1, skills/xls/SKILL.md:1');
    expect(markdown).to.include('run office --framework continue').and.include('run sheets --framework codex');
    expect(markdown.match(/.*starts with a byte-order.*/g)).to.have.length(1);
    expect(markdown).to.include('| skill:pdf (office) | ✅ works | ❌ broken |');
  });

  it('escapes markup, links, mentions and emoji', () => {
    expect(literal('<b>[a](b)|`c`\n*d*')).to.equal('\\<b\\>\\[a\\](b)\\|\\`c\\` \\*d\\*');
    expect(literal('- @me #1 :x: http://a www.a')).to.equal('\\- @&#8288;me \\#&#8288;1 \\:x: http\\://a www\\.a');
    expect(['1. a', '1.2.3'].map(literal)).to.eql(['1\\. a', '1.2.3']);
  });

  it('keeps hostile text escaped, or inside a fence that it cannot close', () => {
    const markdown = renderMarkdown(hostileReport('```\n````\n<img src=x> [a](b)\n# Heading'));
    const outside = markdown.replace(/^(`{3,})\w+\n.*?\n\1`*$/gms, '').replace('<!-- crosslab.report.v1 -->', '');
    expect(outside).to.include('img src');
    expect(outside.replace(/\\./g, '')).not.to.match(/[<[`]|^# Heading/m);
  });

  it("stays under GitHub's limit for a job summary", () => {
    const wordy = (index) => check('used', `skill:${index}`, 'fail', { message: `${index + 1} ${'<'.repeat(5000)}` });
    const checks = Array.from({ length: 500 }, (_, index) => wordy(index));
    const markdown = renderMarkdown(reportOfCells([cell('s', 'one', checks)]));
    expect(Buffer.byteLength(markdown)).to.be.below(2 ** 20);
    expect(markdown).to.include('480 more failures');
  });
});

describe('annotations', () => {
  it('mark each file once, however many frameworks failed on it', () => {
    const cells = ['one', 'two'].map((id) => cell('s', id, [...ladder('a', true), ...ladder('b', true)]));
    const lines = renderAnnotations(reportOfCells(cells), (file) => `sub/${file}`).split('\n');
    expect(lines).to.have.length(3);
    expect(lines[1]).to.equal(
      '::error title=skill%3Ab in one%2C two,file=sub/skills/b/SKILL.md,line=1::' +
        'The agent never named "b" to the model.%0AHint: Save SKILL.md without a byte-order mark.%0A' +
        'Rerun: crosslab run s --framework one%0ARerun: crosslab run s --framework two',
    );
  });

  it('let hostile text start no command and set no property', () => {
    const lines = renderAnnotations(hostileReport(), String).trimEnd().split('\n');
    expect(lines).to.have.length(4);
    for (const line of lines) {
      expect(line).to.match(/^::(error|warning) title=[^:,]+(,file=[^:,]+,line=2)?::\P{Cc}+$/u);
      expect(line).not.to.include('##[');
    }
  });
});

describe('an expected error', () => {
  it('turns nothing red', () => {
    const report = reportOfCells([cell('s', 'one', [check('used', 'server:a', 'error', { expected: 'No network.' })])]);
    expect([report.exitCode, report.summary.error]).to.eql([0, 1]);
    expect(renderJunit(report)).to.include('errors="0" skipped="1"');
    expect(renderAnnotations(report, String)).to.equal('');
  });
});

describe('report.json', () => {
  it('keeps hostile text exactly, in a form that no terminal or runner acts on', () => {
    const json = inertJson(hostileReport());
    expect(JSON.parse(json)).to.eql(hostileReport());
    expect(json).not.to.match(/[^\P{Cc}\n]|\u202e|##\[/u);
  });
});

describe('the size of a report', () => {
  for (const render of [renderPage, renderJunit, renderMarkdown]) {
    it(`grows no faster than the cells in ${render.name}`, () => {
      const cellOf = (index) => cell(`s${1000 + (index >> 2)}`, `agent-${index % 4}`, ladder('a', true));
      const size = (count) => render(reportOfCells(Array.from({ length: count }, (_, index) => cellOf(index)))).length;
      expect(size(400) - size(0)).to.be.below(10.1 * (size(40) - size(0)));
    });
  }
});
