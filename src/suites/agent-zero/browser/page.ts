import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { APIRequestContext, Browser, BrowserContext, Page } from 'playwright-core';
import type { Credentials } from '../lifecycle/api.ts';
import type { Instance } from '../lifecycle/instance.ts';

/** With no model key, the host reopens its onboarding dialog on every load, over everything else. */
const HIDE_ONBOARDING = `addEventListener('DOMContentLoaded', () => {
  const style = document.head.appendChild(document.createElement('style'));
  style.textContent = '[data-modal-path*="_onboarding"] { display: none !important }'
    + '.modal-backdrop { pointer-events: none !important }';
})`;
const SCREENSHOT_MS = 30_000;

export interface BrowserTarget {
  instance: Instance;
  pluginName: string;
  displayName: string;
}

/** What a spec or a step is given. */
export interface World {
  page: Page;
  /** The same page, by the name that the devkit's steps use. */
  loggedInPage: Page;
  context: BrowserContext;
  browser: Browser;
  request: APIRequestContext;
  expect: unknown;
  baseURL: string;
  credentials: Credentials;
  pluginName: string;
  displayName: string;
}

/** A new browser profile, logged in and at the host's front page. The caller closes `context`. */
export async function openWorld(
  browser: Browser,
  expect: unknown,
  target: BrowserTarget,
  trace: boolean,
): Promise<World> {
  const { instance, pluginName, displayName } = target;
  const { url, api, credentials } = instance;
  const context = await browser.newContext({ baseURL: url });
  await context.addCookies([...api.cookies].map(([name, value]) => ({ name, value, url })));
  await context.addInitScript(HIDE_ONBOARDING);
  if (trace) await context.tracing.start({ screenshots: true, snapshots: true });
  const page = await context.newPage();
  await page.goto('/', { waitUntil: 'domcontentloaded', timeout: 0 });
  const fixtures = { page, loggedInPage: page, context, browser, request: context.request, expect };
  return { ...fixtures, baseURL: url, credentials, pluginName, displayName };
}

/** The screenshot and the trace, by suffix. A test that closed its page or its context has none to give. */
export async function capture({ page, context }: World): Promise<[suffix: string, data: Buffer | undefined][]> {
  const screenshot = await page.screenshot({ timeout: SCREENSHOT_MS }).catch(() => undefined);
  const dir = await mkdtemp(join(tmpdir(), 'crosslab-trace-'));
  const path = join(dir, 'trace.zip');
  const trace = await context.tracing
    .stop({ path })
    .then(() => readFile(path))
    .catch(() => undefined)
    .finally(() => rm(dir, { recursive: true, force: true }));
  return [
    ['png', screenshot],
    ['trace.zip', trace],
  ];
}
