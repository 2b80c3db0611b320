import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { folder } from './cli.ts';
import { skipBecause } from './needs.ts';

export function findChromium() {
  const dirs = (process.env.PATH ?? '').split(delimiter);
  const names = ['google-chrome', 'chromium', 'chromium-browser'];
  return names.flatMap((name) => dirs.map((dir) => join(dir, name))).find(existsSync);
}

/** Starts the system's Chromium, or skips. Call it in `before(async function () { ... })` with `this`. */
export async function needBrowser(context) {
  const executablePath = findChromium() ?? skipBecause(context, 'Chromium is not on PATH');
  return chromium.launch({ executablePath });
}

/**
 * For the tests of one `describe`: returns `open(html, options)`, which shows a page from a file. A test fails if the
 * page throws, logs, or asks for anything but itself.
 */
export function pageOpener() {
  let browser;
  let pages = [];
  let trouble = [];
  before(async function () {
    browser = await needBrowser(this);
  });
  after(() => browser?.close());
  afterEach(async () => {
    for (const page of pages) await page.close();
    const seen = trouble;
    [pages, trouble] = [[], []];
    expect(seen).to.eql([]);
  });
  return async (html, { hash = '', ...options } = {}) => {
    const url = pathToFileURL(join(folder({ 'index.html': html }), 'index.html')).href;
    const page = await browser.newPage({
      offline: true,
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    pages.push(page);
    page.on('pageerror', (error) => trouble.push(error.message));
    page.on('console', (message) => trouble.push(message.text()));
    page.on('request', (request) => request.url().startsWith(url) || trouble.push(request.url()));
    await page.goto(url + hash);
    return page;
  };
}

/** The text of each element in view that matches, with white space as single spaces. */
export async function textsOf(page, selector) {
  const texts = await page.locator(selector).filter({ visible: true }).allInnerTexts();
  return texts.map((text) => text.replace(/\s+/g, ' ').trim());
}

/** Whether the element is what a reader sees at both its corners: on the screen, and under nothing. */
export function isUncovered(locator) {
  return locator.evaluate((element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const corners = [document.elementFromPoint(left + 5, top + 5), document.elementFromPoint(right - 5, bottom - 5)];
    return corners.every((found) => element.contains(found));
  });
}
