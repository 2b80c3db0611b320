/** Blocks the network of sandboxes, and proves that the cluster enforces that. Many take a policy and ignore it. */
import { setTimeout as delay } from 'node:timers/promises';
import type { V1LabelSelector, V1NetworkPolicy } from '@kubernetes/client-node';
import { LabError } from '../../contract/errors.ts';
import type { Sandbox } from '../sandbox.ts';
import { ask, type Cluster } from './cluster.ts';
import { BLOCKED } from './pod-spec.ts';

const DENY_ALL: V1NetworkPolicy = {
  metadata: { name: 'crosslab-deny-all' },
  spec: { podSelector: { matchLabels: BLOCKED }, policyTypes: ['Ingress', 'Egress'] },
};
/** A network plugin takes a moment to learn of a new policy. */
const SETTLE_MS = 3000;
const PORT = 8080;
/** Long enough for two packets to be lost and sent again. */
const DIAL_MS = 3500;

const LISTEN = `net.createServer((socket) => socket.on('error', () => {}).end()).listen(${PORT}, () => {
  const own = Object.values(os.networkInterfaces()).flat().filter((it) => !it.internal && !it.scopeid);
  console.log(own.map((it) => it.address).join(' ') || 'none');
})`;
/** In a pod that was starved of time, the timer may fire before a connection is heard of. So that gets one more turn. */
const DIAL = `for (const host of process.argv.slice(1))
  net.connect(${PORT}, host, () => { console.log('reached'); process.exit(); }).on('error', () => {});
setTimeout(() => setImmediate(() => { console.log('blocked'); process.exit(); }), ${DIAL_MS})`;

function selects(
  { matchLabels = {}, matchExpressions = [] }: V1LabelSelector = {},
  labels: Record<string, string>,
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const holds = operator.endsWith('In') ? values.includes(labels[key] ?? '\0') : key in labels;
      return holds !== operator.includes('Not');
    })
  );
}

/** Policies add up, so one that lets such pods out undoes the one that denies. A try between two pods may not show that. */
export function policyLettingOut(policies: V1NetworkPolicy[], labels: Record<string, string>): string | undefined {
  return policies.find(
    ({ spec }) => spec?.policyTypes?.includes('Egress') && spec.egress?.length && selects(spec.podSelector, labels),
  )?.metadata?.name;
}

/** Why a sandbox with these labels can reach the network, or undefined if it cannot. `open` starts a small one. */
export async function findLeak(
  cluster: Cluster,
  labels: Record<string, string>,
  open: (network: boolean) => Promise<Sandbox>,
): Promise<string | undefined> {
  const { networking, namespace } = cluster;
  const { items } = await ask(cluster, 'list network policies', networking.listNamespacedNetworkPolicy({ namespace }));
  const ours = items.find(({ metadata }) => metadata?.name === DENY_ALL.metadata?.name);
  if (ours && !(ours.spec?.policyTypes?.includes('Egress') && selects(ours.spec.podSelector, labels)))
    return `the policy ${ours.metadata?.name} has been changed, and no longer holds them in`;
  if (!ours) {
    const creating = networking.createNamespacedNetworkPolicy({ namespace, body: DENY_ALL });
    // Another run may have been quicker.
    await ask(cluster, 'create a network policy', creating).catch((error) =>
      error.status === 409 ? undefined : Promise.reject(error),
    );
    await delay(SETTLE_MS);
  }
  const other = policyLettingOut(items, labels);
  if (other) return `the policy ${other} lets them out`;
  return (await reachesAnotherPod(open))
    ? 'it does not enforce network policies: a blocked pod reached another'
    : undefined;
}

/** The blocked pod tries as soon as it has started, as a cell could. */
async function reachesAnotherPod(open: (network: boolean) => Promise<Sandbox>): Promise<boolean> {
  const listener = await open(true);
  try {
    const server = await listener.spawn({ argv: ['node', '-e', LISTEN] });
    server.stderr.resume();
    const addresses = (await firstChunk(server.stdout)).trim().split(' ');
    const dial = async (from: Sandbox) => (await from.run({ argv: ['node', '-e', DIAL, ...addresses] })).stdout.trim();
    // Without this, a listener that never worked would pass for a blocked network.
    const control = await dial(listener);
    const blocked = await open(false);
    const outcome = await dial(blocked).finally(() => blocked.dispose());
    if (control === 'reached' && (outcome === 'reached' || outcome === 'blocked')) return outcome === 'reached';
    throw new LabError(
      "The test of the cluster's network policy did not run to its end.",
      'Run `crosslab doctor --sandbox kubernetes`.',
    );
  } finally {
    await listener.dispose();
  }
}

function firstChunk(stream: NodeJS.ReadableStream): Promise<string> {
  return new Promise((resolve) =>
    stream
      .once('data', (data) => resolve(String(data)))
      .once('close', () => resolve(''))
      .once('end', () => resolve('')),
  );
}
