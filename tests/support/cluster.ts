// A namespace for tests on a real cluster. It enforces the `restricted` standard, and crosslab has only the shipped Role there.
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { crosslab, folder, root } from './cli.ts';
import { needDocker, skipBecause } from './needs.ts';

const {
  KUBECONFIG: admin,
  KUBECTL = 'kubectl',
  CROSSLAB_TEST_REGISTRY: registry,
  CROSSLAB_TEST_ISOLATE: isolator,
} = process.env;

/** Makes the cluster enforce, or ignore, a policy that denies all. */
export async function isolate(state) {
  await execa('sh', ['-c', `${isolator} ${state}`]);
}

let pushed;

/** Returns the variables that point crosslab at the registry, once that has the images of Claude Code and of no agent. */
export async function needRegistry(context) {
  if (!registry) skipBecause(context, 'CROSSLAB_TEST_REGISTRY is not set.');
  await needDocker(context);
  const env = { CROSSLAB_REGISTRY: registry };
  pushed ??= crosslab(['setup', '--sandbox', 'kubernetes', '--framework', 'claude-code'], { env, reject: true });
  await pushed;
  return env;
}

export async function needCluster(context) {
  if (!admin || !isolator) skipBecause(context, 'KUBECONFIG and CROSSLAB_TEST_ISOLATE are not both set.');
  const images = await needRegistry(context);
  const namespace = `crosslab-test-${randomBytes(3).toString('hex')}`;
  const run = (args, input) => execa(KUBECTL, ['--kubeconfig', admin, '--namespace', namespace, ...args], { input });
  const kubectl = async (...args) => (await run(args)).stdout;
  await kubectl('create', 'namespace', namespace);
  await kubectl('label', 'namespace', namespace, 'pod-security.kubernetes.io/enforce=restricted');
  await kubectl('apply', '-f', join(root, 'examples/kubernetes/role.yaml'));
  await kubectl('wait', '--for=create', 'serviceaccount/default');
  const [{ cluster }] = JSON.parse(await kubectl('config', 'view', '--minify', '--flatten', '-o', 'json')).clusters;

  /** Writes a kubeconfig, and returns its path. */
  function kubeconfigWith(token, changes = {}) {
    const file = join(folder(), 'kubeconfig');
    const config = {
      clusters: [{ name: 'test', cluster: { ...cluster, ...changes } }],
      users: [{ name: 'test', user: { token } }],
      contexts: [{ name: 'test', context: { cluster: 'test', user: 'test', namespace } }],
      'current-context': 'test',
    };
    writeFileSync(file, JSON.stringify(config));
    return file;
  }

  await isolate('on');
  return {
    kubectl,
    kubeconfigWith,
    // No engine answers there: a run on a cluster needs none.
    env: {
      ...images,
      KUBECONFIG: kubeconfigWith(await kubectl('create', 'token', 'crosslab')),
      DOCKER_HOST: `unix://${folder()}/none`,
    },
    apply: (object) => run(['apply', '-f', '-'], JSON.stringify(object)),
    pods: async () => JSON.parse(await kubectl('get', 'pods', '-o', 'json')).items,
    remove: () => kubectl('delete', 'namespace', namespace, '--wait=false'),
  };
}
