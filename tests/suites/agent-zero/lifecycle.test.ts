import { join } from 'node:path';
import { expect } from 'chai';
import { findChromium, loadPlaywright } from '../../../src/suites/agent-zero/browser/playwright.ts';
import { proofOf } from '../../../src/suites/agent-zero/browser/proof.ts';
import { swallowedErrors } from '../../../src/suites/agent-zero/browser/swallowed.ts';
import { readPluginFiles } from '../../../src/suites/agent-zero/files.ts';
import { residueChecks } from '../../../src/suites/agent-zero/lifecycle/residue.ts';
import { installed, removed } from '../../../src/suites/agent-zero/lifecycle/run.ts';
import { verdicts } from '../../../src/util/checks.ts';
import { folder } from '../../support/cli.ts';
import { plugin } from './support.ts';

const pack = (name, version = '1', requires = []) => ({ name, version, requires });
const before = {
  entries: ['plugins/_memory'],
  manifests: [],
  packages: [pack('Flask')],
  saved: {},
  listed: [{ name: '_memory', is_custom: false, toggle_state: 'enabled' }],
};

describe('the residue rule', () => {
  const residue = (change) => {
    const comparison = {
      before,
      after: { ...before, ...change },
      defaults: { voice: true, token: 'x' },
      declared: ['redis'],
    };
    return residueChecks('plugin:demo', comparison)
      .filter(({ status }) => status === 'fail')
      .map(({ id, message }) => `${id}:${message.split(':')[1]}`);
  };

  it('lets declared packages stay, with what they need', () => {
    const added = [pack('Redis', '5', ['async-timeout>=4']), pack('async_timeout', '4', ['six; extra == "test"'])];
    expect(residue({ packages: [...before.packages, ...added] })).to.deep.equal([]);
    expect(residue({ packages: [pack('Flask', '2'), ...added, pack('six')] })).to.deep.equal([
      'residue-packages: flask has changed, six is left behind.',
    ]);
    expect(residue({ packages: [] })).to.deep.equal(['residue-packages: flask is gone.']);
  });

  it("lets the host's own folders and defaults stay", () => {
    const entries = [...before.entries, 'usr/plugins/_memory', 'usr/plugins/_office'];
    expect(residue({ entries, saved: { voice: true, token: '' } })).to.deep.equal([]);
  });

  it('finds a setting that is new or changed, and a file that is ruined', () => {
    expect(residue({ saved: { voice: false, mine: '' } })).to.deep.equal([
      'residue-settings: mine is left behind, voice has changed.',
    ]);
    expect(residue({ saved: null })).to.deep.equal(['residue-settings: settings.json is no longer a JSON object.']);
  });
});

describe('installed and removed', () => {
  it("do not take the host's word for it", () => {
    const listed = { ...before, listed: [{ name: 'demo', is_custom: true }] };
    const onDisk = { ...before, entries: ['usr/plugins/demo'], manifests: ['usr/plugins/demo/plugin.yaml'] };
    for (const state of [listed, onDisk]) {
      expect([installed, removed].map((check) => check('demo', undefined, state).status)).to.deep.equal([
        'fail',
        'fail',
      ]);
    }
  });
});

describe("a plugin's package", () => {
  it('leaves out what the repository needs only for itself', async () => {
    const left = [
      '.git/HEAD',
      'tests/a.py',
      'dist/a.zip',
      '.devkit.yml',
      'webui/node_modules/a.js',
      'crosslab-report/a',
    ];
    const dir = plugin(Object.fromEntries([...left, 'webui/dist/a.js', '.toggle-1'].map((path) => [path, ''])));
    expect([...(await readPluginFiles(dir, dir)).keys()]).to.deep.equal([
      '.toggle-1',
      'plugin.yaml',
      'webui/dist/a.js',
      'webui/thumbnail.png',
    ]);
  });
});

describe('red-proof in the browser', () => {
  const attempt = (status, durationMs, timedOut = false) => ({
    check: verdicts('scenario', 'scenario:a')[status]('why'),
    durationMs,
    timedOut,
  });
  const status = (red, real) => proofOf(red, real, 1000)[0].status;

  it('does not count a run that the cap may have cut short of a pass', () => {
    expect(status(attempt('fail', 1000, true), attempt('pass', 900))).to.equal('fail');
    expect(status(attempt('fail', 1000, true), attempt('pass', 700))).to.equal('pass');
    expect(status(attempt('fail', 10), attempt('pass', 900))).to.equal('pass');
  });

  it('does not count a test that fails either way', () => {
    expect(status(attempt('fail', 10), attempt('fail', 10))).to.equal('skip');
  });
});

describe('step files', () => {
  it('may not drop a failure', () => {
    const text = `try { a() } catch {}
try { a() } catch (error) {
  // never mind
}
await a().catch(() => {});
try { a() } catch (error) { throw error }
await a().catch((error) => expect(error).toBeDefined());`;
    expect(swallowedErrors('a.ts', text).map(({ location }) => location.line)).to.deep.equal([1, 2, 5]);
  });
});

describe('Playwright', () => {
  it('is asked for by name when it is missing', () => {
    expect(() => loadPlaywright(folder(), join(folder(), 'crosslab.js'))).to.throw('need Playwright');
  });

  it('says so when it has no browser', () => {
    const playwright = { chromium: { executablePath: () => join(folder(), 'chrome') } };
    expect(() => findChromium(playwright, undefined, { hostEnv: { PATH: folder() } })).to.throw('need Chromium');
  });
});
