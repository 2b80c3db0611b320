import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { expect } from 'chai';
import { renderBadge } from '../../src/report/badge.ts';
import { renderPage } from '../../src/report/html/page.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { printable } from '../../src/util/printable.ts';
import { mixedReport, troubledReport } from '../report/mixed.ts';
import { cell, HOSTILE, hostileReport, ladder, reportOfCells, skillsReport } from '../report/samples.ts';
import { pageOpener, textsOf } from '../support/browser.ts';

const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');

describe('reports in Chromium', function () {
  this.timeout(180_000);
  const open = pageOpener();

  async function faultsOn(page) {
    await page.evaluate(AXE);
    await page.evaluate("for (const fold of document.querySelectorAll('details')) fold.open = true");
    const { violations, passes } = await page.evaluate('axe.run({ preload: false })');
    expect(passes.map(({ id }) => id)).to.include('color-contrast');
    return violations.map(({ id, impact, nodes }) => `${impact} ${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
  }

  for (const colorScheme of ['light', 'dark']) {
    for (const width of [1280, 390]) {
      it(`axe-core finds no fault in the ${colorScheme} theme at ${width} px, on the page or in a cell`, async () => {
        const options = { colorScheme, viewport: { width, height: 800 } };
        const views = [
          [mixedReport(), ''],
          [troubledReport(), ''],
          [mixedReport(), '#cell/office/claude-code'],
          [mixedReport(), '#cell/office/codex'],
        ];
        for (const [report, hash] of views)
          expect(await faultsOn(await open(String(renderPage(report)), { ...options, hash }))).to.eql([]);
      });
    }
  }

  it('the page shows a failure with its evidence marked, and opens a cell, with no script', async () => {
    const page = await open(String(renderPage(skillsReport(100))), { javaScriptEnabled: false });
    const [failure] = await textsOf(page, '#failures');
    expect(failure).to.include('skill:skill-1 in codex').and.include('byte-order mark').and.include('crosslab run');
    expect(await textsOf(page, '#failures mark, button, dialog')).to.eql(['other']);
    expect(await page.locator('.row th').first().innerText()).to.equal('skill:skill-1');
    await page.locator('.row .slot', { hasText: 'broken' }).click();
    expect(await textsOf(page, 'dialog h2, dialog mark')).to.eql(['skills in codex 1.2.3', 'other']);
  });

  it("the page follows the system's theme and the switch", async () => {
    const page = await open(String(renderPage(skillsReport(3))), { colorScheme: 'dark' });
    const red = () => page.evaluate('getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]').then(Number);
    expect(await red()).to.be.below(40);
    await page.getByRole('button', { name: 'Light' }).click();
    expect(await red()).to.be.above(220);
  });

  it('the page opens the right part where names differ only in signs, or are not ASCII', async () => {
    const names = ['a b', 'a#b', 'a-b', '技能', '100%'];
    const page = await open(
      renderPage(
        reportOfCells([
          cell(
            's',
            'one',
            names.flatMap((name) => ladder(name)),
          ),
        ]),
      ),
    );
    for (const name of names) {
      await page.locator(`.slot[title^="skill:${name} in"]`).click();
      expect(await page.locator('summary:focus code').innerText()).to.equal(`skill:${name}`);
      await page.goBack();
    }
  });

  it('the page shows hostile text as text, without leaning on its content security policy', async () => {
    const text = `</noscript></dialog>${HOSTILE}`;
    const page = await open(String(renderPage(hostileReport(text))), { bypassCSP: true });
    await page.locator('.slot').first().click();
    const messages = page.locator('dialog[open] .checks .message');
    expect(await messages.first().textContent()).to.include(printable(text));
    expect(await page.locator('img, [onfocus], a:not([href^="#"]), script:not([type="module"])').count()).to.equal(0);
    expect(await page.evaluate('window.hacked')).to.equal(undefined);
    expect(await page.locator('.heading').first().textContent()).to.equal(printable(text).split('\n')[0]);
  });

  it('a real XML parser reads hostile text back from junit.xml and the badge', async () => {
    const page = await open(String(renderPage(reportOfCells([]))));
    const read = (xml, selector) =>
      page.evaluate(
        ([xml, selector]) => {
          const document = new DOMParser().parseFromString(xml, 'text/xml');
          return [...document.querySelectorAll(`parsererror, script, ${selector}`)].map((it) => it.textContent);
        },
        [xml, selector],
      );
    expect((await read(renderJunit(hostileReport()), 'failure'))[0]).to.include(printable(HOSTILE));
    const [title, ...others] = await read(renderBadge(reportOfCells([cell(HOSTILE, HOSTILE, ladder('a'))])), 'title');
    expect(others).to.eql([]);
    expect(title).to.include('<script>window.hacked=1</script>');
  });
});
