/** The pods of one run: it makes them, learns what becomes of them from one watch, and removes them. */
import { EventEmitter, once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { type Informer, makeInformer, type V1Pod } from '@kubernetes/client-node';
import pLimit from 'p-limit';
import { eventually, within } from '../../util/waiting.ts';
import type { Settings } from '../settings.ts';
import { EXPIRES, RUN } from '../sweep.ts';
import { ask, type Cluster, ClusterError, ROLE_HINT } from './cluster.ts';
import { type PodPlan, podSpec } from './pod-spec.ts';
import { type PodState, stateOf } from './pod-state.ts';

/** An API server turns away a burst of hundreds. */
const REQUESTS_AT_ONCE = 16;
const AGAIN_MS = 1000;
/** A quota is given back some moments after a pod has gone. */
const TRIES = 10;
/** How long a run waits at its end for the nodes to end its last pods. */
const ENDING_MS = 20_000;

export class Pods {
  readonly runId: string;
  /** By an image's name, the id that the first pod of it was given. */
  readonly imageIds = new Map<string, string>();
  readonly #cluster: Cluster;
  readonly #settings: Settings;
  readonly #limit = pLimit(REQUESTS_AT_ONCE);
  /** Emits a pod's name when its state may have changed. */
  readonly #changes = new EventEmitter().setMaxListeners(0);
  /** Of each pod that was asked for and not yet removed. */
  readonly #states = new Map<string, PodState>();
  readonly #creating = new Set<Promise<unknown>>();
  /** The pods that the cluster has taken on. */
  readonly #held = new Set<string>();
  /** Those who wait for a share of a quota, first come first. */
  readonly #inLine = pLimit(1);
  #watch: Promise<Informer<V1Pod>> | undefined;
  #count = 0;
  /** Then those next in line need not wait as long. */
  #hasWaitedInVain = false;

  constructor(cluster: Cluster, settings: Settings, runId: string) {
    this.#cluster = cluster;
    this.#settings = settings;
    this.runId = runId;
  }

  async #startWatch(): Promise<Informer<V1Pod>> {
    const { config, core, namespace } = this.#cluster;
    const labelSelector = `${RUN}=${this.runId}`;
    const list = () => core.listNamespacedPod({ namespace, labelSelector });
    await ask(this.#cluster, 'list pods', list());
    const informer = makeInformer(config, `/api/v1/namespaces/${namespace}/pods`, list, labelSelector);
    informer.on('change', (pod) => this.#learn(pod, stateOf(pod)));
    informer.on('delete', (pod) => this.#learn(pod, stateOf(undefined)));
    let refusal: unknown;
    informer.on('error', (error) => {
      if (error?.statusCode === 403) refusal = error;
      setTimeout(() => this.#watch && void informer.start(), AGAIN_MS).unref();
    });
    await informer.start();
    if (refusal)
      throw new ClusterError(`Could not watch pods in the namespace ${namespace}: that is forbidden.`, ROLE_HINT, 403);
    return informer;
  }

  #learn({ metadata, spec, status }: V1Pod, state: PodState): void {
    const [image = '', id] = [spec?.containers[0]?.image, status?.containerStatuses?.[0]?.imageID];
    if (id && !this.imageIds.has(image)) this.imageIds.set(image, id);
    const name = metadata?.name ?? '';
    const known = this.#states.get(name);
    // Its first end is the one that has a cause.
    if (known?.is !== 'waiting' && known?.is !== 'running') return;
    this.#states.set(name, state);
    this.#changes.emit(name);
  }

  /** Returns its name. While this run's other pods fill a quota, it waits for them. */
  async create(plan: Omit<PodPlan, 'name' | 'runId'>, signal: AbortSignal | undefined): Promise<string> {
    this.#watch ??= this.#startWatch();
    await this.#watch;
    const name = `crosslab-${this.runId.slice(0, 8)}-${++this.#count}`;
    const { core, namespace } = this.#cluster;
    const attempt = async (): Promise<ClusterError | undefined> => {
      signal?.throwIfAborted();
      const body = podSpec({ ...plan, name, runId: this.runId }, this.#settings);
      const request = ask(this.#cluster, 'create a pod', core.createNamespacedPod({ namespace, body }));
      this.#creating.add(request);
      try {
        await request;
        return void this.#held.add(name);
      } catch (error) {
        if (error instanceof ClusterError && (error.isQuota || error.isPassing)) return error;
        throw error;
      } finally {
        this.#creating.delete(request);
      }
    };
    const insist = async () => {
      for (let tries = 0; ; tries++) {
        const refusal = await attempt();
        if (!refusal) return;
        if (refusal.isQuota && this.#held.size > 0) tries = 0;
        if (tries >= TRIES || this.#hasWaitedInVain) {
          this.#hasWaitedInVain = true;
          throw refusal;
        }
        await delay(AGAIN_MS, null, { signal });
      }
    };
    this.#states.set(name, { is: 'waiting' });
    try {
      if (await this.#limit(attempt)) await this.#inLine(insist);
      this.#hasWaitedInVain = false;
      return name;
    } catch (error) {
      this.#states.delete(name);
      signal?.throwIfAborted();
      throw error;
    }
  }

  /** Resolves with the first state that `isNews` takes. */
  async until(name: string, isNews: (state: PodState) => boolean, signal?: AbortSignal): Promise<PodState> {
    for (;;) {
      const state = this.#states.get(name) ?? { is: 'ended', why: 'its pod was removed' };
      if (!this.#states.has(name) || isNews(state)) return state;
      await once(this.#changes, name, { signal }).catch(() => signal?.throwIfAborted());
    }
  }

  /** If the cluster cannot be reached, the sweep reports it. */
  async remove(name: string): Promise<void> {
    if (!this.#states.delete(name)) return;
    this.#changes.emit(name);
    await this.#limit(() => removePod(this.#cluster, name)).catch(() => {});
    this.#held.delete(name);
  }

  /** Sweeps, and returns this run's pods that were still there. */
  async close(): Promise<string[]> {
    const watch = this.#watch;
    this.#watch = undefined;
    const informer = await watch?.catch(() => undefined);
    await informer?.stop();
    await Promise.allSettled(this.#creating);
    if (!informer) return [];
    const { own } = await sweepPods(this.#cluster, this.runId);
    const isGone = async () => (await listPods(this.#cluster, `${RUN}=${this.runId}`)).length === 0;
    // They are deleted by now, so a cluster that is slow to say so does not spoil the run.
    await within(ENDING_MS, eventually(ENDING_MS, isGone, 250)).catch(() => {});
    return own;
  }
}

/** Not by force, which would hide the pod before its node has ended it. */
async function removePod(cluster: Cluster, name: string): Promise<void> {
  const request = cluster.core.deleteNamespacedPod({ name, namespace: cluster.namespace });
  await ask(cluster, 'delete a pod', request).catch((error) =>
    error.status === 404 ? undefined : Promise.reject(error),
  );
}

async function listPods(cluster: Cluster, labelSelector: string): Promise<V1Pod[]> {
  const { core, namespace } = cluster;
  const list = () => ask(cluster, 'list pods', core.listNamespacedPod({ namespace, labelSelector }));
  // A connection may stall or break while the cluster's network changes.
  return (await list().catch((error) => (error.status === 0 || error.isPassing ? list() : Promise.reject(error))))
    .items;
}

/** Removes one run's pods, and of others those that have ended or expired. Returns their names. */
export async function sweepPods(cluster: Cluster, runId?: string): Promise<{ own: string[]; expired: string[] }> {
  const items = (await listPods(cluster, RUN)).filter(({ metadata }) => !metadata?.deletionTimestamp);
  const isOwn = ({ metadata }: V1Pod) => metadata?.labels?.[RUN] === runId;
  const isOver = ({ metadata, status }: V1Pod) =>
    ['Succeeded', 'Failed'].includes(status?.phase ?? '') || Number(metadata?.labels?.[EXPIRES]) < Date.now();
  const names = (pods: V1Pod[]) => pods.map(({ metadata }) => metadata?.name ?? '');
  const [own, expired] = [names(items.filter(isOwn)), names(items.filter((pod) => !isOwn(pod) && isOver(pod)))];
  await pLimit(REQUESTS_AT_ONCE).map([...own, ...expired], (name) => removePod(cluster, name));
  return { own, expired };
}
