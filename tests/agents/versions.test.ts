import { expect } from 'chai';
import semver from 'semver';
import { realFrameworks } from '../../src/agents/registry.ts';
import { loadDriver, pinOf } from '../../src/agents/target.ts';
import { driverAt, outsideRange, programsAt } from '../../src/agents/versions.ts';

const frameworks = await realFrameworks();
const drivers = Object.fromEntries(await Promise.all(frameworks.map(async (it) => [it.id, await loadDriver(it)])));
const turn = { prompt: '--trust', home: '/h', project: '/p', modelUrl: 'http://127.0.0.1:1', servers: [], plugins: [] };

describe('a driver at a version', () => {
  for (const framework of frameworks) {
    it(`${framework.id} states its range, and is itself at its pin`, () => {
      const [driver, { version }] = [drivers[framework.id], pinOf(framework)];
      expect(semver.lte(driver.versions.oldest, version)).to.equal(true);
      expect(driverAt(driver, version)).to.equal(driver);
      expect(programsAt(driver, version)).to.eql({});
    });
  }

  it('takes on each difference back to that version, the oldest last', () => {
    const adds = (before) => ({
      before,
      bin: { a: before },
      driver: ({ quirks }) => ({ quirks: [...quirks, before] }),
    });
    const driver = { quirks: [], versions: { oldest: '1.0.0', older: ['2.0.0', '10.0.0', '1.0.0'].map(adds) } };
    expect(driverAt(driver, '1.0.0').quirks).to.eql(['10.0.0', '2.0.0']);
    expect(driverAt(driver, '2.0.0-alpha.1').quirks).to.eql(['10.0.0']);
    expect(programsAt(driver, '1.5.0')).to.eql({ a: '2.0.0' });
    const outside = ['0.9.0', '1.0.0', '11.0.0', '11.0.1'].filter((it) => outsideRange(driver, '11.0.0', it));
    expect(outside).to.eql(['0.9.0', '11.0.1']);
  });

  it('drops a flag that Codex did not know, but not the prompt, and trusts the project otherwise', () => {
    const older = driverAt(drivers.codex, '0.168.0');
    for (const argv of [older.launch(turn), older.resume(turn)])
      expect(argv.indexOf('--trust')).to.equal(argv.length - 1);
    expect(older.setup(turn).files['/h/.codex/config.toml']).to.match(/\[projects."\/p"\]\ntrust_level = "trusted"/);
  });

  it('reports no override that it does not make', () => {
    const older = driverAt(drivers.copilot, '1.0.85');
    expect([...older.launch(turn), ...older.overrides].join())
      .to.include('trustedFolders')
      .and.not.include('--trust-folder');
  });
});
