import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { cachedDir } from '../../src/sandbox/cache.ts';
import { settleCache } from '../../src/sandbox/shelves.ts';
import { folder } from '../support/cli.ts';

describe('a folder in the cache', () => {
  it("is filled once, though two runs find a killed run's lock together", async () => {
    const cache = folder();
    const dir = join(cache, 'agent');
    mkdirSync(`${dir}.lock`);
    utimesSync(`${dir}.lock`, 0, 0);
    // On a busy machine, time passes between seeing that a lock is stale and removing it.
    const lockFs = createRequire(import.meta.resolve('proper-lockfile'))('graceful-fs');
    const { rmdir } = lockFs;
    const pauses = [50, 100];
    lockFs.rmdir = (path, done) => setTimeout(rmdir, (path === `${dir}.lock` && pauses.shift()) || 0, path, done);
    let fills = 0;
    const run = () =>
      cachedDir(dir, undefined, async (draft) => {
        fills++;
        await delay(200);
        writeFileSync(join(draft, 'a'), '');
      });
    await Promise.allSettled([run(), run()]);
    lockFs.rmdir = rmdir;
    expect(pauses).to.eql([]);
    expect(fills).to.equal(1);
    settleCache();
    expect(readdirSync(cache)).to.eql(['agent']);
  });

  for (const firstToEnd of ['suspended', 'other'])
    it(`is whole where a suspended run lost its lock, and the ${firstToEnd} run ends first`, async () => {
      const cache = folder();
      const dir = join(cache, 'agent');
      const start = (name) =>
        new Promise((started) => {
          const ended = cachedDir(dir, undefined, async (draft) => {
            writeFileSync(join(draft, `${name}-1`), '');
            await new Promise((resume) => started({ resume, ended }));
            writeFileSync(join(draft, `${name}-2`), '');
          });
        });
      const suspended = await start('suspended');
      rmSync(`${dir}.lock`, { recursive: true });
      const other = await start('other');
      for (const { resume, ended } of firstToEnd === 'other' ? [other, suspended] : [suspended, other]) {
        resume();
        await ended;
      }
      expect(readdirSync(dir)).to.eql([`${firstToEnd}-1`, `${firstToEnd}-2`]);
      settleCache();
      expect(readdirSync(cache)).to.eql(['agent']);
    });

  it('goes after a month unused, and a killed download after a day, but only when another arrives', async () => {
    const shelf = folder();
    const [used, old, recent, added] = ['a', 'b', 'c', 'd'].map((name) => `${name}-0123456789abcdef`);
    for (const [name, days] of Object.entries({
      [used]: 40,
      [old]: 40,
      [recent]: 20,
      [`${old}.draft-1`]: 2,
      mine: 40,
    })) {
      const then = Date.now() / 1000 - days * 24 * 3600;
      mkdirSync(join(shelf, name));
      utimesSync(join(shelf, name), then, then);
    }
    const countAfter = async (name) => {
      await cachedDir(join(shelf, name), undefined, async () => {});
      settleCache();
      return readdirSync(shelf);
    };
    expect(await countAfter(used)).to.have.length(5);
    expect(await countAfter(added)).to.eql([used, recent, added, 'mine']);
  });

  it('does not appear if it could not be filled', async () => {
    const dir = join(folder(), 'agent');
    const error = await cachedDir(dir, undefined, () => Promise.reject(new Error('No space.'))).catch((it) => it);
    expect(error.message).to.equal('No space.');
    expect(existsSync(dir)).to.equal(false);
  });
});
