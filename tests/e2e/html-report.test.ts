import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { renderPage } from '../../src/report/html/page.ts';
import { renderJunit } from '../../src/report/junit.ts';
import { printable } from '../../src/util/printable.ts';
import { cell, HOSTILE, hostileReport, ladder, reportOfCells, skillsReport } from '../report/samples.ts';
import { needBrowser } from '../support/browser.ts';
import { folder } from '../support/cli.ts';

describe('the HTML report in Chromium', function () {
  this.timeout(180_000);
  let browser;
  let page;
  let trouble;
  before(async function () {
    browser = await needBrowser(this);
  });
  after(() => browser?.close());
  afterEach(async () => {
    await page.close();
    expect(trouble).to.eql([]);
  });

  async function open(report, options = {}) {
    const url = pathToFileURL(join(folder({ 'index.html': renderPage(report) }), 'index.html')).href;
    page = await browser.newPage({ offline: true, ...options });
    trouble = [];
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => trouble.push(message.text()));
    page.on('request', (request) => request.url() === url || trouble.push(request.url()));
    await page.goto(url);
  }
  const visible = (selector) => page.locator(selector).filter({ visible: true }).allInnerTexts();
  const parts = () => visible('tr[data-words] th');

  it('puts the failure on the first screen with its evidence marked, even with no script', async () => {
    await open(skillsReport(100), { javaScriptEnabled: false });
    const [failure] = await visible('#failures');
    expect(failure)
      .to.include('skill:skill-1 in codex')
      .and.include('byte-order mark')
      .and.include('crosslab run skills');
    expect(await visible('#failures mark')).to.eql(['other']);
    expect(await page.locator('tr[data-words] th').first().innerText()).to.equal('skill:skill-1');
    expect((await page.locator('#failures .command').boundingBox()).y).to.be.below(720);
  });

  it('filters by words, framework and problems', async () => {
    await open(skillsReport(3));
    await page.getByLabel('Only problems').check();
    expect(await parts()).to.eql(['skill:skill-1']);
    await page.getByLabel('Framework', { exact: true }).selectOption('copilot');
    expect(await visible('section, #nothing')).to.eql(['Nothing matches these filters.']);
    await page.getByLabel('Only problems').uncheck();
    expect(await visible('thead span')).to.eql(['copilot']);
    await page.getByRole('searchbox').fill('SKILL-2');
    expect(await parts()).to.eql(['skill:skill-2']);
  });

  it("leads from the grid to a cell's ladder, diff, stderr, timings and prompt cost by keyboard alone", async () => {
    const evidence = [
      { kind: 'diff', label: 'Config', text: '-old\n+new' },
      { kind: 'stderr', label: 'stderr', text: 'the agent grumbled' },
    ];
    const checks = [...ladder('a'), ...ladder('b')];
    await open(reportOfCells([cell('s', 'one', checks), cell('s', 'two', checks, { evidence, promptChars: 1234 })]));
    for (const key of ['/', 'Tab', 'Tab', 'Tab', 'ArrowRight', 'ArrowDown', 'Enter']) await page.keyboard.press(key);
    await page.locator('#cell-1-1 > summary:focus').waitFor();
    const [text] = await visible('.cell[open]');
    expect(text).to.match(/skill:b.*installed.*advertised.*described.*used.*removed.*the agent grumbled/s);
    expect(text).to.include('1,234 characters').and.include('1.9 s, 700 ms of it in the agent');
    expect(await visible('ins')).to.eql(['+new']);
  });

  it("follows the system's theme and the switch, and fits a phone", async () => {
    await open(skillsReport(3), { colorScheme: 'dark', viewport: { width: 360, height: 700 } });
    const red = () => page.evaluate('getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]').then(Number);
    expect(await red()).to.be.below(40);
    await page.getByRole('button', { name: 'Light' }).click();
    expect(await red()).to.be.above(220);
    expect(await page.evaluate('document.documentElement.scrollWidth')).to.equal(360);
  });

  it('shows hostile text as text, without leaning on its content security policy', async () => {
    await open(hostileReport(), { bypassCSP: true });
    expect(await page.locator('img, [onfocus], a:not([href^="#"])').count()).to.equal(0);
    expect(await page.locator('script').count()).to.equal(1);
    expect(await page.evaluate('window.hacked')).to.equal(undefined);
    expect(await page.locator('.finding .message').first().textContent()).to.equal(printable(HOSTILE));
  });

  it('reads hostile text back from junit.xml with a real XML parser', async () => {
    await open(reportOfCells([]));
    const found = await page.evaluate((xml) => {
      const document = new DOMParser().parseFromString(xml, 'text/xml');
      return [document.querySelector('parsererror')?.textContent, document.querySelector('failure')?.textContent];
    }, renderJunit(hostileReport()));
    expect(found[0]).to.equal(undefined);
    expect(found[1]).to.include(printable(HOSTILE));
  });
});
