import { once } from 'node:events';
import { createServer } from 'node:net';
import { expect } from 'chai';
import { resolveTargets } from '../../src/agents/target.ts';
import { AgentLab } from '../../src/lab/agent-lab.ts';
import { prepareTarget } from '../../src/lab/warm.ts';
import { chooseBackend } from '../../src/sandbox/choose.ts';
import { reportOf } from '../support/cli.ts';
import { needDocker, settings } from '../support/needs.ts';

const warmed = (await resolveTargets(undefined, settings)).filter(({ agent }) => agent.driver.start);
const withDriver = (target, changes) => ({
  ...target,
  agent: { ...target.agent, driver: { ...target.agent.driver, ...changes } },
});
/** What differs between any two turns: ids, and the time of day. */
const ACCIDENTS = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d\d:\d\d:\d\d(\.\d+)?/g;

describe('a warmed agent', function () {
  this.timeout(1_200_000);
  let backend;
  before(async function () {
    await needDocker(this);
    backend = await chooseBackend('docker', settings);
  });
  after(async () => backend && expect(await backend.close()).to.eql([]));

  async function turnOf(target, backend) {
    const lab = await AgentLab.open({ backend, target });
    try {
      lab.env.NODE_DEBUG_NATIVE = 'COMPILE_CACHE';
      const kept = await lab.sandbox.run({ argv: ['ls', lab.sandbox.paths.warm] });
      expect(kept.stdout, 'what the warm-up left').not.to.equal('');
      const { request, stderr } = await lab.ask('Hello.');
      const home = await lab.sandbox.run({ argv: ['du', '-sm', lab.sandbox.paths.home] });
      return {
        request: JSON.stringify(request.body, null, 1).replace(ACCIDENTS, ''),
        foundCompiled: /was accepted/.test(stderr),
        homeMb: Number.parseInt(home.stdout, 10),
      };
    } finally {
      await lab.dispose();
    }
  }

  for (const target of warmed) {
    it(`${target.label} uses what was kept, and sends the same request as when it is cold`, async () => {
      await prepareTarget(backend, target, () => {});
      const [warm, cold] = await Promise.all([
        turnOf(target, backend),
        turnOf(withDriver(target, { start: undefined }), backend),
      ]);
      expect(warm.request).to.equal(cold.request);
      if (target.agent.driver.start.nodeFlags) expect([warm.foundCompiled, cold.foundCompiled]).to.eql([true, false]);
      else expect(warm.homeMb).to.be.below(cold.homeMb / 10);
    });
  }

  it('is warmed in the local sandbox too, and only once', async () => {
    const copilot = warmed.find(({ label }) => label === 'copilot');
    await prepareTarget(await chooseBackend('local', settings), copilot, () => {});
    const local = await chooseBackend('local', settings);
    const said = [];
    await prepareTarget(local, copilot, (text) => said.push(text));
    expect(said).to.eql([]);
    expect((await turnOf(copilot, local)).homeMb).to.be.below(20);
  });

  it('starts cold if its warm-up fails, which is tried once in a run and not kept', async () => {
    const [codex] = await resolveTargets(['codex'], settings);
    const broken = withDriver(codex, { start: {}, launch: () => ['codex', '--no-such-flag'] });
    for (const run of [backend, await chooseBackend('docker', settings)]) {
      const said = [];
      await Promise.all([1, 2].map(() => prepareTarget(run, broken, (text) => said.push(text))));
      expect(said.filter((text) => /will start cold: it exited with code 2/.test(text))).to.have.length(1);
      expect(await run.close()).to.eql([]);
    }
  });
});

describe('a warm cache', function () {
  this.timeout(1_200_000);

  for (const sandbox of ['local', 'docker']) {
    it(`downloads and builds nothing: ${sandbox}`, async function () {
      if (sandbox === 'docker') await needDocker(this);
      const args = ['run', 'built-mcp', 'npx-mcp', '--framework', 'claude-code', '--sandbox', sandbox];
      await reportOf(args);

      let requests = 0;
      const proxy = createServer((socket) => {
        requests++;
        socket.destroy();
      }).unref();
      await once(proxy.listen(0, '127.0.0.1'), 'listening');
      const url = `http://127.0.0.1:${proxy.address().port}/`;
      const env = { https_proxy: url, HTTPS_PROXY: url, no_proxy: '', NO_PROXY: '' };
      const { exitCode, stdout, stderr } = await reportOf(args, { env });
      proxy.close();
      expect([exitCode, requests]).to.eql([0, 0]);
      expect(stdout + stderr).not.to.match(/Installing|Building|Preparing/);
    });
  }
});
