import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { agentZeroLintCase } from '../../../src/suites/agent-zero/lint.ts';
import { findRepository } from '../../../src/suites/agent-zero/plugin.ts';
import { folder } from '../../support/cli.ts';
import { findings, HOST, HOST_FILES, lint, MANIFEST, PNG, plugin } from './support.ts';

const SOUND = {
  'points of the host, of its built-in plugins and of the plugin itself': {
    'extensions/webui/attic-end/a.html': '<x-extension id="my-slot"></x-extension>',
    'extensions/webui/attic-end/assets/a.css': '',
    'extensions/webui/my-slot/a.html': '',
    'extensions/webui/cellar-start/a.html': '',
    'extensions/webui/door_opened/a.mjs': '',
    'extensions/python/__init__.py': '',
    'extensions/python/dawn_chorus/a.py': '',
    'extensions/python/deferred_point/a.py': '',
    'extensions/python/_functions/agent/Agent/think/start/a.py': '',
    'extensions/python/_functions/__main__/boot/end/a.py': '',
    'extensions/python/_functions/ping/Ping/process/end/a.py': '',
  },
  'real hooks, and helpers that only look like hooks': {
    'hooks.py':
      'def setup(): pass\ndef install(): setup()\ndef pre_wobble(): pass\ndef on_start(): pass\ndef _on_x(): pass',
    'execute.py': 'from usr.plugins.demo import hooks\nhooks.on_start()',
  },
  'names that shadow an import': {
    'a.py': `from helpers import files
def a(files): files.append(1)
def b():
    for _, files in walk(): files.sort()
def c():
    with open("x") as files: files.close()
def d(*files: str): files.count(1)
def e(x):
    match x:
        case [*files]: files.pop()
f = [files.name for files in []], lambda files: files.x
`,
  },
  're-exports, objects, members made at run time and a host file in newer Python': {
    'a.py': `from helpers import files, lazy, plugins
from helpers.files import store, LIMIT
from extensions.python.dawn_chorus._10_host import SHARED
files.absolute(), store.anything, lazy.anything, plugins.get_config, plugins.State, files.__file__
files.patched = 1
files.patched
`,
  },
  'packages that are declared, or that the host has directly or not': {
    'requirements.txt':
      '\ufeffPyYAML==6 # config\r\n\r\nlivekit-agents[openai]\r\ngit+https://example.test/x#egg=from_git\r\n',
    'hooks.py': 'REQUIRED_PACKAGES: list[str] = ["Pillow>=10"]',
    'a.py': `import os.path, yaml, PIL, livekit.rtc, from_git, numpy, git, jinja2, late_addition
from typing import TYPE_CHECKING
if TYPE_CHECKING:
    import stubs_only
`,
  },
  "a script's neighbour": { 'execute.py': 'import neighbour', 'neighbour.py': '' },
  'a relative import between helpers': { 'helpers/a.py': 'from .b import x', 'helpers/b.py': 'x = 1' },
  'a virtual environment': { 'env/pyvenv.cfg': '', 'env/lib/a.py': 'import redis' },
  'a declared port': {
    'plugin.yaml': `${MANIFEST}extra_ports: [{ port: 7880, protocol: tcp }]`,
    'helpers/a.py': '"""Run it with --port 1234."""\nrun("serve --port 7880 --listen 127.0.0.1")',
  },
  'a port in the README': { 'README.md': 'docker run -p 80:7880', 'api/a.py': 'run(["serve", "--port", 7880])' },
  'internal addresses, and localhost as a word': {
    'api/a.py': `class A:
    def process(self, security):
        return {"internal_url": "http://localhost:1", "error": "localhost only", "mode": security}`,
  },
  'what only looks like eval or a key': {
    'a.py': 'model.eval()\n# eval(x)\nname = "task-abcdefghijklmnopqrstuvwxyz"',
    'README.md': `sk-${'x'.repeat(30)}`,
  },
  'tests, which are not shipped': { 'tests/test_a.py': 'import pytest\neval("1")' },
  'files with a BOM and CRLF, and YAML 1.1': {
    'plugin.yaml': `\ufeff# mine\n${MANIFEST}always_enabled: no\nauthor: Me\n`.replaceAll('\n', '\r\n'),
    'a.py': '\ufeffdef f():\r\n\tx = 1; y = \\\r\n2\r\n  # note\r\n\treturn x\r\n',
  },
  'a very long expression': { 'a.py': `x = ${'1 + '.repeat(20_000)}1` },
};

describe('Agent Zero lint', () => {
  for (const [name, files] of Object.entries(SOUND)) {
    it(`raises no alarm over ${name}`, async () => {
      expect(await findings(plugin(files))).to.deep.equal([]);
    });
  }

  it("gives errors, not passes, for the checks that need the host's source", async () => {
    const checks = await lint(plugin(), {});
    const ids = (wanted) => checks.filter(({ status }) => status === wanted).map(({ id }) => id);
    expect(ids('error')).to.deep.equal(['extension-points', 'hooks', 'dependencies', 'api', 'settings-sections']);
    expect(ids('pass')).to.have.length(8);
  });

  it('finds the host in .agent-zero/, and leaves it out of the plugin', async () => {
    const host = Object.entries(HOST_FILES).map(([path, text]) => [`.agent-zero/${path}`, text]);
    const checks = await lint(plugin(Object.fromEntries(host)), {});
    expect(checks.map(({ status }) => status)).to.deep.equal(Array(13).fill('pass'));
  });

  it('refuses a host source that is none', async () => {
    const error = await agentZeroLintCase(plugin(), { hostSource: folder() }).catch((error) => error);
    expect(error.message).to.include('has no agent.py');
  });

  it('has no case for a folder without a plugin', async () => {
    expect(await agentZeroLintCase(folder({ 'SKILL.md': '' }), { hostSource: HOST })).to.equal(undefined);
  });

  it('checks every plugin under usr/plugins/', async () => {
    const dir = folder({
      'usr/plugins/demo/plugin.yaml': MANIFEST,
      'usr/plugins/demo/webui/thumbnail.png': PNG,
      'usr/plugins/second/plugin.yaml': MANIFEST.replace('demo', 'second'),
    });
    expect(await findings(dir)).to.deep.equal(['warn thumbnail.missing usr/plugins/second/webui/thumbnail.png:1']);
  });

  it('runs none of the plugin', async () => {
    const marker = join(folder(), 'ran');
    expect(await findings(plugin({ 'hooks.py': `open(${JSON.stringify(marker)}, "w")` }))).to.deep.equal([]);
    expect(existsSync(marker)).to.equal(false);
  });
});

describe('.devkit.yml', () => {
  const read = (text) => findRepository(folder({ '.devkit.yml': text, 'src/plugin.yaml': MANIFEST }));

  it('names the plugin, and lets keys through that belong to the devkit', async () => {
    const { root, plugins } = await read('plugin_dir: src\ndevkit_major: 2\ne2e_pod_env:\n');
    expect(plugins).to.deep.equal([join(root, 'src')]);
  });

  it('takes variables as a map or as one string', async () => {
    for (const env of ['{ A: 1, B: x=y }', '"A=1  B=x=y"']) {
      const { devkit } = await read(`plugin_dir: src\ne2e_pod_env: ${env}`);
      expect(devkit.e2e_pod_env).to.deep.equal({ A: '1', B: 'x=y' });
    }
  });

  it('says where a value is wrong', async () => {
    const messageOf = (text) => read(text).catch((error) => error.message);
    expect(await messageOf('plugin_dir: lib')).to.include('there is no plugin.yaml in lib');
    expect(await messageOf('plugin_dir: src\ne2e_pod_env: A=two words')).to.match(/:2: e2e_pod_env: .*as a map/);
  });
});

describe('Agent Zero lint with --strict', () => {
  it('fails on a warning', async () => {
    const dir = plugin({ 'webui/thumbnail.png': undefined });
    const notPassed = async (strict) =>
      (await lint(dir, { hostSource: HOST, strict })).map(({ status }) => status).filter((it) => it !== 'pass');
    expect([await notPassed(false), await notPassed(true)]).to.eql([['warn'], ['fail']]);
  });
});
