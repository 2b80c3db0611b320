import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { execa } from 'execa';
import { eventually } from '../../src/util/waiting.ts';
import { crosslab, folder, reportOf, statuses } from '../support/cli.ts';
import { isolate, needCluster } from '../support/cluster.ts';
import { skill } from '../support/subjects.ts';

const ON_CLUSTER = ['--sandbox', 'kubernetes'];
const HELLO = ['run', 'hello-skill', '--framework', 'cursor', ...ON_CLUSTER];
const isRunning = ({ status }) => status.phase === 'Running';
const isCell = ({ spec }) => spec.containers[0].resources.requests.cpu !== '10m';

/** A folder of scenarios that each run one command, with no agent. */
const scenarios = (count, command) =>
  folder(
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`${index}.scenario.yaml`, `steps:\n- run: ${command}\n`]),
    ),
  );

describe('--sandbox kubernetes', function () {
  this.timeout(600_000);
  let cluster;
  before(async function () {
    cluster = await needCluster(this);
  });
  afterEach(() => cluster && isolate('on'));
  after(() => cluster?.remove());

  const cells = async () => (await cluster.pods()).filter(isCell);
  const untilRunning = (count) =>
    eventually(120_000, async () => (await cells()).filter(isRunning).length >= count, 200);

  it('gives full-plugin the verdicts that Docker gives it, and leaves no pod', async () => {
    const args = ['run', 'full-plugin', '--framework', 'claude-code'];
    const [pod, container] = await Promise.all([
      reportOf([...args, ...ON_CLUSTER], cluster),
      reportOf([...args, '--sandbox', 'docker']),
    ]);
    expect(pod.exitCode, pod.stdout).to.equal(0);
    expect(statuses(pod.report.cells[0]))
      .to.eql(statuses(container.report.cells[0]))
      .and.include({ 'command:bump used': 'pass' });
    expect(pod.report.cells[0].sandbox).to.eql({ kind: 'kubernetes', networkBlocked: true });
    expect(await cluster.pods()).to.eql([]);
  });

  it('refuses a cluster that does not enforce the policy, unless the user opts in, and then says so', async () => {
    await isolate('off');
    const opted = { env: { ...cluster.env, CROSSLAB_ALLOW_OPEN_NETWORK: '1' } };
    const [refused, open] = await Promise.all([crosslab(HELLO, { env: cluster.env }), reportOf(HELLO, opted)]);
    expect([refused.exitCode, open.exitCode], refused.stderr).to.eql([2, 0]);
    expect(refused.stderr).to.match(/does not enforce network policies.*CROSSLAB_ALLOW_OPEN_NETWORK=1/s);
    expect(open.report.cells[0].sandbox.networkBlocked).to.equal(false);
    expect(open.stdout).to.include('The network was not blocked.');
    expect(await cluster.pods()).to.eql([]);
  });

  it('has no pod running 10 s after a SIGKILL, even if its reaper is killed too, and sweeps what is left', async () => {
    const runner = crosslab(['test', ...ON_CLUSTER, '--jobs', '2'], {
      cwd: scenarios(2, 'sleep 600'),
      env: cluster.env,
    });
    expect(await untilRunning(2)).to.equal(true);
    const { stdout } = await execa('pgrep', ['-P', String(runner.pid)]);
    for (const pid of [...stdout.split('\n'), runner.pid]) process.kill(Number(pid), 'SIGKILL');
    await runner;
    await delay(10_000);
    expect((await cluster.pods()).map(({ status }) => status.phase)).to.eql(['Succeeded', 'Succeeded']);
    expect((await crosslab(['sweep', ...ON_CLUSTER], { env: cluster.env })).stdout).to.equal('Removed 2 pods.');
  });

  it('removes after a SIGKILL the pods that still wait for room, which are not timed out', async () => {
    const env = { ...cluster.env, CROSSLAB_POD_CPU: '10000' };
    const runner = crosslab([...HELLO, '--timeout', '1'], { env });
    await eventually(120_000, async () => (await cells()).length > 0, 200);
    await delay(3000);
    expect((await cells()).map(({ status }) => status.phase)).to.eql(['Pending']);
    runner.kill('SIGKILL');
    expect((await runner).stderr).to.match(/Pods wait for room.*Insufficient cpu/);
    expect(await eventually(10_000, async () => (await cluster.pods()).length === 0, 200)).to.equal(true);
  });

  it('runs an evicted cell again, and takes turns under a quota that its own pods fill', async () => {
    await cluster.kubectl('create', 'quota', 'two', '--hard=pods=2');
    const running = reportOf(['test', ...ON_CLUSTER, '--jobs', '3'], {
      cwd: scenarios(3, 'sleep 3'),
      env: cluster.env,
    });
    await untilRunning(1);
    await delay(1000);
    const { name, namespace } = (await cells()).find(isRunning).metadata;
    const eviction = join(folder(), 'eviction.json');
    writeFileSync(eviction, JSON.stringify({ apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } }));
    await cluster.kubectl('create', '--raw', `/api/v1/namespaces/${namespace}/pods/${name}/eviction`, '-f', eviction);
    const { exitCode, stdout, report } = await running.finally(() => cluster.kubectl('delete', 'quota', 'two'));
    expect(exitCode, stdout).to.equal(0);
    expect(report.cells.flatMap(({ notes }) => notes).join()).to.match(
      /^It was run again, because its pod was evicted/,
    );
  });

  it('prepares again when that pod is deleted', async () => {
    const cwd = folder({ 'SKILL.md': skill('demo'), 'crosslab.yaml': 'prepare: [[sleep, "4"]]' });
    const env = { ...cluster.env, CROSSLAB_CACHE_DIR: folder() };
    const running = reportOf(['run', '.', '--framework', 'cursor', ...ON_CLUSTER], { cwd, env, timeout: 120_000 });
    await untilRunning(1);
    await delay(1000);
    await cluster.kubectl('delete', 'pod', (await cells()).find(isRunning).metadata.name, '--wait=false');
    expect((await running).exitCode).to.equal(0);
  });

  it('exits 2 with the cause and the next step', async () => {
    const file = (text) => join(folder({ config: text }), 'config');
    const noRights = cluster.kubeconfigWith(await cluster.kubectl('create', 'token', 'default'));
    const refusal = async (changes, message, args = HELLO) => {
      const { exitCode, stderr } = await crosslab(args, { env: { ...cluster.env, ...changes }, timeout: 90_000 });
      expect([exitCode, stderr]).to.satisfy(() => exitCode === 2 && message.test(stderr), stderr);
      expect(stderr).not.to.match(/^\s+at |hunter2/m);
    };
    await Promise.all([
      refusal({ KUBECONFIG: file('users:\n- token: hunter2\n  x: [') }, /kubeconfig cannot be read.*Check KUBECONFIG/s),
      refusal({ KUBECONFIG: file('clusters: []') }, /no current context/),
      refusal({ KUBECONFIG: cluster.kubeconfigWith('hunter2') }, /Unauthorized.*Log in/s),
      refusal({ KUBECONFIG: noRights }, /forbidden.*role\.yaml/s),
      // This one comes after the network has been tried, when pods are being watched.
      refusal({}, /cannot pull .*crosslab-pi/s, ['run', 'hello-skill', '--framework', 'pi', ...ON_CLUSTER]),
      refusal({ CROSSLAB_REGISTRY: '' }, /CROSSLAB_REGISTRY names none/),
      refusal(
        { CROSSLAB_REGISTRY: `${cluster.env.CROSSLAB_REGISTRY}/none` },
        /cannot pull .*crosslab setup --sandbox kubernetes/s,
      ),
    ]);
    await cluster.kubectl('create', 'quota', 'none', '--hard=pods=0');
    await refusal({}, /exceeded quota: none.*Raise the quota/s).finally(() =>
      cluster.kubectl('delete', 'quota', 'none'),
    );
    const spec = { podSelector: {}, policyTypes: ['Egress'], egress: [{ ports: [{ port: 53 }] }] };
    await cluster.apply({ apiVersion: 'networking.k8s.io/v1', kind: 'NetworkPolicy', metadata: { name: 'dns' }, spec });
    await refusal({}, /the policy dns lets them out/).finally(() => cluster.kubectl('delete', 'networkpolicy', 'dns'));
    expect(await cluster.pods()).to.eql([]);
  });
});
