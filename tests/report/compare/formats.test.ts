import { expect } from 'chai';
import { renderAnnotations } from '../../../src/report/annotations.ts';
import { buildReport } from '../../../src/report/build.ts';
import { baselineOf } from '../../../src/report/compare/baseline.ts';
import { renderPage } from '../../../src/report/html/page.ts';
import { renderJunit } from '../../../src/report/junit.ts';
import { renderMarkdown } from '../../../src/report/markdown.ts';
import { renderChanges } from '../../../src/report/terminal/final.ts';
import { cell, check, eventsOf, HOSTILE, ladder, reportOfCells } from '../samples.ts';

function judged(old, now, more = {}) {
  const [start, ...rest] = eventsOf(now);
  return buildReport([{ ...start, baseline: { ...baselineOf('old', reportOfCells(old), old), ...more } }, ...rest]);
}
const terminal = (report) => renderChanges(report, { width: 120, color: false, wrap: false });
const codex = (...checks) => cell('s', 'codex', checks.flat());

describe('a report with a baseline', () => {
  const old = [codex(ladder('old', true), ladder('new'), ladder('lost')), cell('s', 'copilot', ladder('new'))];
  const worse = judged(old, [codex(ladder('old', true), ladder('new', true))]);

  it('tells the same in the terminal, Markdown and HTML', () => {
    for (const text of [terminal(worse), renderMarkdown(worse), String(renderPage(worse))])
      for (const words of ['Newly broken', 'works → broken', 'skill:lost', '3 worse; 1 part fails as before'])
        expect(text).to.include(words);
  });

  it('is red in JUnit and in annotations for what is worse, and for nothing else', () => {
    const failed = [...renderJunit(worse).matchAll(/classname="(\S+)" name="([^"]*)"[^>]*><failure/g)];
    expect(failed.map(([, id, name]) => `${id} ${name}`)).to.eql([
      's/codex skill:new advertised',
      's/codex skill:lost baseline',
      's/copilot skill:new baseline',
    ]);
    expect(renderAnnotations(worse, String)).to.include('skill%3Alost').and.not.include('skill%3Aold');
    const same = judged(old, old);
    expect([same.exitCode, renderAnnotations(same, String)]).to.eql([0, '']);
    expect(renderJunit(same)).not.to.include('<failure');
    expect(terminal(same)).to.include('~ No worse');
  });

  it('passes a new expected failure in `run`, and not in `compare`', () => {
    const sides = [[codex(ladder('a'))], [codex(check('advertised', 'skill:a', 'fail', { expected: 'known' }))]];
    const [strict, lenient] = [judged(...sides), judged(...sides, { acceptsExpected: true })];
    expect([strict.exitCode, lenient.exitCode]).to.eql([1, 0]);
    expect(renderJunit(strict)).to.include('<failure');
    expect(terminal(lenient)).to.include('Worse, as crosslab.yaml expects').and.not.include('Newly broken');
  });

  it("keeps users' text as text", () => {
    const side = (checks, frameworkVersion) => [cell(HOSTILE, HOSTILE, checks, { frameworkVersion })];
    const fails = check('used', `skill:${HOSTILE}`, 'fail', { message: HOSTILE, expected: HOSTILE });
    const report = judged(side([check('used', `tool:${HOSTILE}`)], HOSTILE), side([fails], '2'), { name: HOSTILE });
    expect(String(renderPage(report))).not.to.match(/<img|<script>window|" onfocus="/);
    const [section] = renderMarkdown(report).split('### As it is now');
    expect(section)
      .to.include('Newly broken')
      .and.not.match(/(?<!\\)<img|^# Heading|@octocat/m);
    expect(terminal(report))
      .not.to.include('\u001b')
      .and.not.match(/^\s*::|##\[/m);
  });
});
