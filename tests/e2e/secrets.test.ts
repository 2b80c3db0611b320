import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { folder, reportOf } from '../support/cli.ts';
import { MANIFEST, runIn, server } from '../support/subjects.ts';

const [KEY, PATH_LIKE, FROM_FILE] = ['Vb7Kq2Xn9Wd4Hs6Jt1Zp', '/Rm5Yc8Fg3Lu+Ne0Ai7', 'Qw4Er6Ty8Ui1Op3As5'];

/** All that a run printed and wrote, attachments included. */
function everythingSaid({ stdout, stderr, out }) {
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return [stdout, stderr, ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'))].join(
    '\n',
  );
}

function expectHidden(result, ...secrets) {
  const said = everythingSaid(result);
  expect(secrets.filter((secret) => said.includes(secret.slice(4)))).to.eql([]);
  expect(said).to.include('***');
  return said;
}

describe('no report, attachment or line on the terminal holds', function () {
  this.timeout(300_000);
  const leaky = {
    ...server({
      entry: { env: { SERVICE_API_KEY: KEY, OTHER_SECRET: PATH_LIKE, DUMMY_KEY: 'test' } },
      before: "import { readFileSync } from 'node:fs';",
      call: "({ ...text(`A test was refused: ${process.env.OTHER_SECRET} ${readFileSync('.env')}`), isError: true })",
    }),
    '.env': `UPSTREAM_TOKEN=${FROM_FILE}\n`,
    '.gitignore': '.env\n',
  };

  it("the keys of a server's entry, or a token from its .env, in run", async () => {
    expect(expectHidden(await runIn('claude-code', leaky), KEY, PATH_LIKE, FROM_FILE)).to.include('A test was refused');
  });

  it("the same in a plugin, beside what each agent's plugin command wrote", async () => {
    const result = await runIn('claude-code,codex,qwen-code', { ...MANIFEST, ...leaky });
    expect([KEY, PATH_LIKE, FROM_FILE].filter((secret) => everythingSaid(result).includes(secret))).to.eql([]);
    for (const { evidence } of result.report.cells)
      expect(evidence.find(({ label }) => label.includes('plugin command')).text).to.match(/^\+.*"sample[@"]/m);
  });

  it('the same in probe', async () => {
    expectHidden(
      await reportOf(['probe', folder(leaky), '--call', 'ask', '--sandbox', 'local']),
      KEY,
      PATH_LIKE,
      FROM_FILE,
    );
  });

  it('a value of --env that a step or a stage echoes', async () => {
    const dir = folder({
      'crosslab.yaml': '',
      'a.scenario.yaml': 'steps: [{ run: echo "$ONE $TWO is a $SHORT"; exit 1 }]',
      'tests/unit/echo/assertions.sh': 'echo "$ONE $TWO"; exit 1\n',
    });
    const flags = ['--env', `ONE=${KEY}`, '--env', `TWO=${PATH_LIKE}`, '--env', 'SHORT=test', '--sandbox', 'local'];
    expect(expectHidden(await reportOf(['test', dir, ...flags]), KEY, PATH_LIKE)).to.include('is a test');
  });

  it('a value of --env that a plugin prints', async () => {
    const plugin = join(folder({ 'plugin.js': 'console.error(process.env.ONE); process.exit(1);' }), 'plugin.js');
    expectHidden(await reportOf(['conformance', '--plugin', plugin, '--kind', 'provider', '--env', `ONE=${KEY}`]), KEY);
  });
});
