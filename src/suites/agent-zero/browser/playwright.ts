import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import type { Browser, BrowserType } from 'playwright-core';
import { LabError, messageOf } from '../../../contract/errors.ts';
import type { Settings } from '../../../sandbox/settings.ts';

/** The last has no `expect`. */
const PACKAGES = ['@playwright/test', 'playwright/test', 'playwright-core'];
const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--no-pings'];
const INSTALL = 'Run `npm install --save-dev @playwright/test` in the repository';

export interface Playwright {
  chromium: BrowserType;
  expect: unknown;
}

/** The repository's own Playwright, or else one that is installed beside crosslab. */
export function loadPlaywright(root: string, fallback: string = import.meta.url): Playwright {
  for (const name of PACKAGES) {
    for (const require of [createRequire(join(root, 'package.json')), createRequire(fallback)]) {
      try {
        return { expect: withoutExpect, ...require(name) };
      } catch (error) {
        if ((error as NodeJS.ErrnoException).code === 'MODULE_NOT_FOUND') continue;
        throw new LabError(`Could not load ${name}: ${messageOf(error)}`, `${INSTALL}.`);
      }
    }
  }
  throw new LabError("The plugin's specs and features need Playwright.", `${INSTALL}, or pass --no-browser.`);
}

function withoutExpect(): never {
  throw new LabError('playwright-core has no `expect`.', `${INSTALL}.`);
}

export function findChromium({ chromium }: Playwright, given: string | undefined, { hostEnv }: Settings): string {
  const onPath = (hostEnv.PATH ?? '').split(delimiter).flatMap((dir) => BROWSERS.map((name) => join(dir, name)));
  const found = (given ? [given] : [chromium.executablePath(), ...onPath]).find(existsSync);
  if (found) return found;
  throw new LabError(
    given ? `--chromium: there is no ${given}.` : "The plugin's specs and features need Chromium.",
    'Run `npx playwright install chromium`, name a browser with --chromium, or pass --no-browser.',
  );
}

export async function launch({ chromium }: Playwright, executablePath: string): Promise<Browser> {
  // The cell closes the browser, also when the run is interrupted.
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  return chromium.launch({ executablePath, args: QUIET, ...signals }).catch((error) => {
    throw new LabError(
      `Could not start ${executablePath}: ${messageOf(error).split('\n')[0]}`,
      'Run `npx playwright install --with-deps chromium`, or name another browser with --chromium.',
    );
  });
}
