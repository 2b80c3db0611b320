import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { Exec } from '@kubernetes/client-node';
import { LabError } from '../../contract/errors.ts';
import { tail } from '../../util/tail.ts';
import { abortable, within } from '../../util/waiting.ts';
import { workerSource } from '../backend.ts';
import type { Pipe } from '../connection.ts';
import { type Cluster, ROLE_HINT } from './cluster.ts';
import { CONTAINER, type PodPlan, workerCommand } from './pod-spec.ts';
import type { Pods } from './pods.ts';

/** How long the cluster may take to say why a pod ended. */
const EXIT_NEWS_MS = 5000;
const CONNECT_MS = 50_000;
/** The API server takes no message over 32 MB. */
const MESSAGE_BYTES = 2 ** 20;
const TRIES = 3;

export interface PodEvents {
  signal?: AbortSignal | undefined;
  /** Is given the scheduler's reason while the pod waits for room. */
  onWaiting?(why: string): void;
  /** Is told if the cluster takes the pod away, or the connection to it breaks, before the pipe ends. */
  onTaken?: ((why: string) => void) | undefined;
}

/** Starts a pod, however long that has to wait for room, and a worker in it. */
export async function podPipe(
  cluster: Cluster,
  pods: Pods,
  plan: Omit<PodPlan, 'name' | 'runId'>,
  events: PodEvents,
): Promise<Pipe> {
  const { signal, onWaiting } = events;
  let why = '';
  for (let tries = 0; tries < TRIES; tries++) {
    const name = await pods.create(plan, signal);
    let pipe: Pipe | string | undefined;
    try {
      const state = await pods.until(
        name,
        (it) => {
          if (it.is === 'waiting' && it.why) onWaiting?.(it.why);
          return it.is !== 'waiting';
        },
        signal,
      );
      if (state.is === 'unstartable') throw state.error;
      pipe = state.is === 'running' ? await connect(cluster, pods, name, events) : state.why;
    } finally {
      if (typeof pipe !== 'object') await pods.remove(name);
    }
    if (typeof pipe === 'object') return pipe;
    why = pipe ?? why;
  }
  throw new LabError(
    `${TRIES} times, a sandbox ended before it could be used: ${why}.`,
    "Look at the namespace's events.",
  );
}

/** Returns the reason if another pod is worth a try. */
async function connect(
  cluster: Cluster,
  pods: Pods,
  name: string,
  { signal, onTaken }: PodEvents,
): Promise<Pipe | string> {
  const [input, messages, output, errors] = [
    new PassThrough(),
    new PassThrough({ objectMode: true }),
    new PassThrough(),
    new PassThrough(),
  ];
  const stderr = tail(errors, 2000);
  const source = Buffer.from(workerSource());
  let hasExited = false;
  const connecting = new Exec(cluster.config).exec(
    cluster.namespace,
    name,
    CONTAINER,
    workerCommand(source.length),
    output,
    errors,
    messages,
    false,
    () => {
      hasExited = true;
    },
  );
  let socket: Awaited<typeof connecting> | undefined;
  try {
    socket = await within(CONNECT_MS, abortable(signal, connecting));
  } catch (error) {
    signal?.throwIfAborted();
    const { message = '' } = error as { message?: string };
    if (/\b403\b/.test(message))
      throw new LabError(
        `Could not start a process in a pod of the namespace ${cluster.namespace}: pods/exec is forbidden.`,
        ROLE_HINT,
      );
    return `it could not be reached (${message})`;
  } finally {
    if (!socket)
      connecting.then(
        (late) => late.terminate(),
        () => {},
      );
  }
  if (!socket) return 'it could not be reached in time';

  const open = socket;
  messages.write(source);
  input.on('data', (data: Buffer) => {
    for (let at = 0; at < data.length; at += MESSAGE_BYTES) messages.write(data.subarray(at, at + MESSAGE_BYTES));
  });
  let isEnding = false;
  const news = pods.until(name, ({ is }) => is !== 'running');
  const cutOff = once(open, 'close')
    .catch(() => {})
    .then(() => within(EXIT_NEWS_MS, news));
  const ended = Promise.race([news, cutOff]).then((state) => {
    const why =
      state && 'why' in state ? state.why : hasExited ? 'its worker ended' : 'the connection to its pod broke';
    if (!isEnding && (state ? state.is === 'taken' : !hasExited)) onTaken?.(why ?? '');
    return `${why}. ${stderr()}`.trim();
  });
  return {
    input,
    output,
    ended,
    async end() {
      isEnding = true;
      open.terminate();
      await pods.remove(name);
    },
  };
}
