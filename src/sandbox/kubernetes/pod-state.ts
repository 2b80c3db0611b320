/** What a pod's status means for its sandbox. */
import type { V1Pod } from '@kubernetes/client-node';
import { LabError } from '../../contract/errors.ts';

export type PodState =
  | { is: 'waiting'; why?: string | undefined }
  | { is: 'running' }
  /** The cluster took it away, which says nothing of what ran in it. */
  | { is: 'taken'; why: string }
  | { is: 'ended'; why: string }
  | { is: 'unstartable'; error: LabError };

const NO_IMAGE = /^(ErrImagePull|InvalidImageName|ErrImageNeverPull)$/;
/** The kubelet tries again after these, and may well succeed. */
const PASSING_PULL = /QPS exceeded|toomanyrequests|\b(429|50[234])\b|context canceled/i;

/** `pod` is undefined once it has been deleted. */
export function stateOf(pod: V1Pod | undefined): PodState {
  if (!pod) return { is: 'taken', why: 'its pod was deleted' };
  const { phase, reason, message, conditions = [], containerStatuses: [container] = [] } = pod.status ?? {};
  const disruption = conditions.find(({ type, status }) => type === 'DisruptionTarget' && status === 'True');
  if (disruption) return { is: 'taken', why: `its pod was evicted (${disruption.message ?? disruption.reason})` };
  if (pod.metadata?.deletionTimestamp) return { is: 'taken', why: 'its pod was deleted' };
  if (phase === 'Failed' && reason && reason !== 'DeadlineExceeded')
    return { is: 'taken', why: `its node turned its pod out (${reason}: ${message})` };

  const { waiting, terminated } = container?.state ?? {};
  const image = pod.spec?.containers[0]?.image;
  if (NO_IMAGE.test(waiting?.reason ?? '') && !PASSING_PULL.test(waiting?.message ?? '')) {
    const hint =
      "Push it with `crosslab setup --sandbox kubernetes`. For a private registry, give the namespace's default account an image pull secret.";
    return { is: 'unstartable', error: new LabError(`The cluster cannot pull ${image}: ${waiting?.message}`, hint) };
  }
  const refusal = /^(Create|Run)Container\w*Error$/.test(waiting?.reason ?? '')
    ? waiting
    : terminated?.reason === 'StartError' && terminated;
  if (refusal)
    return {
      is: 'unstartable',
      error: new LabError(
        `The cluster cannot start ${image}: ${refusal.message}`,
        'Check that the image is one of `crosslab setup`.',
      ),
    };
  if (terminated || phase === 'Failed' || phase === 'Succeeded')
    return {
      is: 'ended',
      why:
        terminated?.reason === 'OOMKilled'
          ? 'its pod ran out of memory'
          : `its pod exited with ${terminated?.exitCode ?? reason}`,
    };
  if (container?.state?.running) return { is: 'running' };
  return {
    is: 'waiting',
    why: conditions.find(({ type, status }) => type === 'PodScheduled' && status === 'False')?.message,
  };
}
