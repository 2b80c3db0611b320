import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { imageTag } from '../../../src/sandbox/image-tag.ts';
import { MANIFEST, plugin } from '../../suites/agent-zero/support.ts';
import { crosslab, folder, reportOf } from '../../support/cli.ts';
import { IMAGE, lifecycle, needTestHost } from './support.ts';

const PYTHON = `import json, sysconfig
from pathlib import Path
from helpers import settings
def write(path, text=""):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
def add_package(name):
    write(f"{sysconfig.get_path('purelib')}/{name}-1.dist-info/METADATA", f"Name: {name}\\nVersion: 1\\n")
`;

describe('crosslab agent-zero', function () {
  this.timeout(300_000);
  let engine;
  before(async function () {
    engine = await needTestHost(this);
  });
  const exists = async (id) => (await engine.docker.listContainers({ all: true, filters: { id: [id] } })).length > 0;

  it('builds, installs, verifies and uninstalls a tidy plugin, and removes its container', async () => {
    const dir = folder({
      '.devkit.yml': `plugin_dir: src\na0_image: ${IMAGE}\nbuild: echo made > src/built.txt\ne2e_pod_env: PROBE=on`,
      'src/plugin.yaml': MANIFEST,
      'src/requirements.txt': 'declared>=1',
      'src/hooks.py': `${PYTHON}
def install():
    add_package("declared")
    settings.set_settings_delta({"tts_kokoro": False})
async def uninstall():
    settings.set_settings_delta({"tts_kokoro": True})`,
      'tests/e2e/hooks/verify-installed': `set -e
podman exec "$A0_CONTAINER" sh -c 'cat /a0/usr/plugins/demo/built.txt; echo $PROBE'
docker inspect -f '{{.Id}} {{index .Config.Labels "crosslab.run"}}' "$A0_CONTAINER" > "$A0_REPORT_DIR/id"`,
      'tests/e2e/hooks/verify-uninstalled': 'docker exec "$A0_CONTAINER" test ! -e "/a0/usr/plugins/$PLUGIN_NAME"',
    });
    const { exitCode, report, out } = await reportOf(['agent-zero', dir]);
    const [{ checks, artifacts }] = report.cells;
    expect(checks.map(({ status, id }) => `${status} ${id}`)).to.deep.equal([
      ...['pass installed', 'pass verify-installed', 'pass removed'],
      ...['pass residue-directories', 'pass residue-packages', 'pass residue-settings', 'pass residue-list'],
      ...['pass verify-uninstalled', 'warn behaviour'],
    ]);
    expect(exitCode).to.equal(0);
    expect(checks[1].evidence[0].text).to.equal('made\non');
    const saved = (name) => readFileSync(join(out, artifacts.find(({ label }) => label === name).path), 'utf8');
    expect(saved('agent-zero.log')).to.include('plugin_install');
    const [id, run] = saved('verify-installed/id').trim().split(' ');
    expect(run).to.have.length(36);
    expect(await exists(id)).to.equal(false);
  });

  it('fails a plugin that leaves a setting behind', async () => {
    const hooks = `${PYTHON}\ndef install(): settings.set_settings_delta({"agent_profile": "demo"})`;
    const { exitCode, notPassed, check } = await lifecycle(plugin({ 'hooks.py': hooks }));
    expect(notPassed).to.deep.equal(['fail residue-settings', 'warn behaviour']);
    expect(check('residue-settings').message).to.match(/: agent_profile has changed\.$/);
    expect(exitCode).to.equal(1);
  });

  it('finds residue in all four layers, also after an install that failed', async () => {
    const hooks = `${PYTHON}
def install():
    write("/a0/usr/plugins/demo_cache/data")
    write("/a0/usr/plugins/_plugin_installer/.toggle-0")
    write("/a0/usr/settings.json", json.dumps({"clé": 1}))
    add_package("undeclared")
    raise RuntimeError("no room")`;
    const { cell } = await lifecycle(plugin({ 'hooks.py': hooks }));
    expect(cell.checks.filter(({ status }) => status === 'fail').map(({ message }) => message)).to.deep.equal([
      'The host refused it: no room',
      'The plugin folders differ from the baseline: usr/plugins/demo_cache is left behind.',
      'The Python packages differ from the baseline: undeclared is left behind.',
      'The settings differ from the baseline: clé is left behind.',
      'The listed plugins differ from the baseline: _plugin_installer (built in) has changed.',
    ]);
  });

  it('goes on after a verify hook that fails, and reports an uninstall hook that raises', async () => {
    const { notPassed, check } = await lifecycle(
      plugin({
        'hooks.py': 'def uninstall(): raise RuntimeError("stuck")',
        'tests/e2e/hooks/verify-installed': 'echo wrong >&2; exit 3',
        'tests/e2e/hooks/verify-uninstalled': 'exit 1',
        'tests/e2e/behaviour.mjs': 'export default () => {}',
      }),
      ['--no-browser'],
    );
    expect(notPassed).to.deep.equal([
      ...['fail verify-installed', 'fail removed', 'fail residue-directories', 'fail residue-list'],
      ...['fail verify-uninstalled', 'skip behaviour'],
    ]);
    expect(check('verify-installed').evidence[0].text).to.equal('wrong');
    expect(check('removed').message).to.include('stuck (HTTP 500)');
  });

  it('does not wait for an image that exits', async () => {
    const { exitCode, check } = await lifecycle(plugin(), ['--image', imageTag(undefined)]);
    expect(check('completed').message).to.include('/exe/initialize.sh');
    expect(exitCode).to.equal(2);
  });

  it('leaves no container when it is killed', async () => {
    const dir = plugin({ 'tests/e2e/hooks/verify-installed': 'echo -n $A0_CONTAINER > i; mv i id; sleep 600' });
    const child = crosslab(['agent-zero', dir, '--image', IMAGE]);
    while (!existsSync(join(dir, 'id')) && child.exitCode === null) await delay(100);
    const id = readFileSync(join(dir, 'id'), 'utf8');
    expect(await exists(id)).to.equal(true);
    child.kill('SIGKILL');
    while (await exists(id)) await delay(200);
  });

  it('refuses bad input before it starts a host', async () => {
    const linked = plugin();
    symlinkSync(folder({ private: '' }), join(linked, 'outside'));
    const cases = [
      [folder(), 'no Agent Zero plugin here'],
      [plugin({ '.devkit.yml': 'build: echo no compiler; exit 4' }), 'The build command exited with code 4'],
      [linked, 'a link that leads out of the repository'],
    ];
    for (const [dir, message] of cases) {
      const { exitCode, stderr } = await crosslab(['agent-zero', dir, '--image', IMAGE]);
      expect(stderr).to.include(message);
      expect(exitCode).to.equal(2);
    }
  });
});
