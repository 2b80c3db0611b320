/** The cluster that `kubectl` would use, and its refusals in plain words. */
import { STATUS_CODES } from 'node:http';
import { ApiException, CoreV1Api, KubeConfig, NetworkingV1Api } from '@kubernetes/client-node';
import { LabError, messageOf } from '../../contract/errors.ts';
import { asRecord, parseJson } from '../../util/json.ts';
import { within } from '../../util/waiting.ts';
import type { Settings } from '../settings.ts';

const ANSWER_MS = 60_000;
/** What the client makes up when it finds no settings. */
const NO_SETTINGS = 'http://localhost:8080';
const KUBECONFIG_HINT = 'Check KUBECONFIG and its current context: `kubectl get pods` must work.';
export const ROLE_HINT =
  'Grant the Role in examples/kubernetes/role.yaml, or set CROSSLAB_NAMESPACE to where you have it.';

export interface Cluster {
  config: KubeConfig;
  core: CoreV1Api;
  networking: NetworkingV1Api;
  server: string;
  namespace: string;
}

/** Reads the user's kubeconfig, or in a pod its own account. It asks the cluster nothing. */
export function findCluster({ hostEnv }: Pick<Settings, 'hostEnv'>): Cluster {
  const config = new KubeConfig();
  try {
    config.loadFromDefault();
  } catch (error) {
    // The parser's message goes on to quote the file, which holds credentials.
    throw new LabError(`The kubeconfig cannot be read: ${messageOf(error).split('\n', 1)[0]}`, KUBECONFIG_HINT);
  }
  const server = config.getCurrentCluster()?.server;
  if (!server) throw new LabError('The kubeconfig has no current context that names a cluster.', KUBECONFIG_HINT);
  if (server === NO_SETTINGS && !hostEnv.KUBECONFIG)
    throw new LabError('There is no kubeconfig, and this is no pod.', KUBECONFIG_HINT);
  return {
    config,
    server,
    core: config.makeApiClient(CoreV1Api),
    networking: config.makeApiClient(NetworkingV1Api),
    namespace:
      hostEnv.CROSSLAB_NAMESPACE || config.getContextObject(config.getCurrentContext())?.namespace || 'default',
  };
}

/** The cluster's answer to a request that it did not carry out. `status` is 0 if there was none. */
export class ClusterError extends LabError {
  readonly status: number;

  constructor(message: string, hint: string, status: number) {
    super(message, hint);
    this.status = status;
  }

  get isQuota(): boolean {
    return this.message.includes('exceeded quota');
  }

  /** Whether the same request may well work in a moment. */
  get isPassing(): boolean {
    return (
      this.status === 429 || this.status >= 500 || (this.status === 409 && this.message.includes('resourcequotas'))
    );
  }
}

const HINTS: [RegExp, string][] = [
  [
    /quota/,
    'Raise the quota, wait for other work to end, or ask for less with CROSSLAB_POD_CPU and CROSSLAB_POD_MEMORY.',
  ],
  [/cannot \w+ resource/, ROLE_HINT],
  [/^Unauthorized/, 'Log in to the cluster again: it does not take the credentials of this context.'],
  [/namespaces .* not found/, 'Create it, or set CROSSLAB_NAMESPACE to another.'],
  [
    /quantities|resources\.requests/,
    'Check CROSSLAB_POD_CPU and CROSSLAB_POD_MEMORY. They take values such as 500m and 1Gi.',
  ],
];

/** Awaits a request. `goal` completes "Could not …". */
export async function ask<Answer>(
  { server, namespace }: Cluster,
  goal: string,
  request: Promise<Answer>,
): Promise<Answer> {
  const start = `Could not ${goal} in the namespace ${namespace}`;
  const answered = await within(
    ANSWER_MS,
    request.then((answer) => ({ answer })),
  ).catch((error) => {
    if (!(error instanceof ApiException)) throw new ClusterError(`${start}: ${messageOf(error)}`, KUBECONFIG_HINT, 0);
    const body = typeof error.body === 'string' ? (parseJson(error.body) ?? { message: error.body }) : error.body;
    // The client drops the body of a 401.
    const cause = String(asRecord(body).message ?? STATUS_CODES[error.code] ?? `HTTP ${error.code}`).slice(0, 1000);
    const hint = HINTS.find(([sign]) => sign.test(cause))?.[1] ?? "Ask the cluster's administrator what it needs.";
    throw new ClusterError(`${start}: ${cause}`, hint, error.code);
  });
  if (!answered) throw new ClusterError(`${start}: ${server} did not answer.`, KUBECONFIG_HINT, 0);
  return answered.answer;
}
