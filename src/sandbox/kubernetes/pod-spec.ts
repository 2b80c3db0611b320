/** The pod of a sandbox. It meets the `restricted` standard of pod security, and holds no token. */
import type { V1Pod } from '@kubernetes/client-node';
import type { Settings } from '../settings.ts';
import { EXPIRES, LIFETIME_MS, RUN } from '../sweep.ts';

export const CONTAINER = 'sandbox';
/** The policy that denies all traffic selects pods by this label. */
export const BLOCKED: Record<string, string> = { 'crosslab.network': 'blocked' };

const WORKER_PID = '/dev/shm/crosslab.pid';
const WORKER_FILE = '/dev/shm/crosslab.cjs';
/** A pod whose runner has not come by then ends by itself. */
const UNCLAIMED_S = 60;

/**
 * The worker is not the pod's main process, because all that this one prints goes to the node's logs, and the pipe carries
 * the model's traffic. The main process waits for the worker's end, and meanwhile reaps orphans.
 */
const MAIN = `mkfifo ${WORKER_PID}; read -r -t ${UNCLAIMED_S} pid <>${WORKER_PID} && tail --pid=$pid -s 0.5 -f /dev/null; exit 0`;

/** Starts the worker, whose source comes first on stdin. */
export function workerCommand(bytes: number): string[] {
  const announce = `until [ -p ${WORKER_PID} ]; do sleep 0.05; done; echo $$ >${WORKER_PID}`;
  return ['sh', '-c', `${announce}; head -c ${bytes} >${WORKER_FILE} && exec node ${WORKER_FILE}`];
}

export interface PodPlan {
  name: string;
  runId: string;
  image: string;
  /** Leaves it the cluster's network and DNS. */
  network: boolean;
  /** For a pod that runs nothing of a user's, and so needs next to no room. */
  isSmall?: boolean | undefined;
}

export function labelsOf({ runId, network }: Pick<PodPlan, 'runId' | 'network'>): Record<string, string> {
  // A label's value may hold no colon.
  return { [RUN]: runId, [EXPIRES]: String(Date.now() + LIFETIME_MS), ...(!network && BLOCKED) };
}

export function podSpec(plan: PodPlan, { hostEnv }: Settings): V1Pod {
  const { name, image, network, isSmall } = plan;
  const requests = isSmall
    ? { cpu: '10m', memory: '64Mi' }
    : { cpu: hostEnv.CROSSLAB_POD_CPU || '500m', memory: hostEnv.CROSSLAB_POD_MEMORY || '1Gi' };
  return {
    metadata: { name, labels: labelsOf(plan) },
    spec: {
      restartPolicy: 'Never',
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      terminationGracePeriodSeconds: 1,
      activeDeadlineSeconds: LIFETIME_MS / 1000,
      // Lookups go to the worker, which records and refuses them.
      ...(!network && { dnsPolicy: 'None', dnsConfig: { nameservers: ['127.0.0.1'] } }),
      securityContext: {
        ...{ runAsNonRoot: true, runAsUser: 1000, runAsGroup: 1000 },
        seccompProfile: { type: 'RuntimeDefault' },
        sysctls: [{ name: 'net.ipv4.ip_unprivileged_port_start', value: '0' }],
      },
      containers: [
        {
          name: CONTAINER,
          image,
          imagePullPolicy: 'IfNotPresent',
          command: ['bash', '-c', MAIN],
          env: network ? [] : [{ name: 'CROSSLAB_REFUSE_LOOKUPS', value: '1' }],
          resources: { requests, limits: { memory: isSmall ? '256Mi' : '4Gi' } },
          securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } },
        },
      ],
    },
  };
}
