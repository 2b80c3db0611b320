import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LabError } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import { packageRoot } from '../util/package.ts';
import type { AgentPin } from './pin.ts';
import type { Sandbox, SandboxPlan } from './sandbox.ts';
import { fetchEnv, type Settings } from './settings.ts';

export interface OpenOptions {
  /** The agent to make available. It must have been prepared. */
  agent?: AgentPin | undefined;
  /** Files and folders of the host that it can read, at the same paths. */
  hostPaths?: string[];
  /** Docker only: an image of the user's, with Node on its PATH, in place of ours. */
  image?: string | undefined;
  /** Gives the sandbox the network. For fetching and building only; never where an agent runs. */
  network?: boolean;
  /** Puts a space in the names of the home and of the folder for the subject, as some users have. */
  spaces?: boolean | undefined;
  /** Ends the sandbox when it fires. Whatever was waiting on the sandbox rejects with the signal's reason. */
  signal?: AbortSignal | undefined;
}

/** A way to get sandboxes. One back end serves one run. */
export interface Backend {
  readonly kind: 'docker' | 'kubernetes' | 'local';
  readonly settings: Settings;
  /** One line for people: what this is and what it can enforce. */
  readonly description: string;
  /** Why an agent cannot run on this back end, if that is known beforehand. */
  refuses?(agent: AgentPin): Promise<LabError | undefined>;
  /** Makes an agent ready, or without one a sandbox that has none. Cached, and safe beside other runs. */
  prepare(agent: AgentPin | undefined, progress: Progress, signal?: AbortSignal): Promise<void>;
  /**
   * Runs `work` once for a prepared agent, in a sandbox with no network. What it leaves in `paths.warm` is there in
   * every later sandbox of that agent. If it throws, nothing is kept.
   */
  warm(agent: AgentPin, signal: AbortSignal | undefined, work: (sandbox: Sandbox) => Promise<void>): Promise<void>;
  isPrepared(agent: AgentPin): Promise<boolean>;
  /** Names what a sandbox of a prepared agent runs on: its image or this machine's programs, and how it is held in. */
  systemOf(agent: AgentPin | undefined): Promise<string>;
  /** Deletes what it keeps of a temporary pin outside that pin's folder. */
  discard?(agent: AgentPin): Promise<void>;
  open(options?: OpenOptions): Promise<Sandbox>;
  /** Sweeps, and returns the containers of this run that were still there. Throws if it cannot look. */
  close(): Promise<string[]>;
}

/** What planning a command's cells needs from the process that it runs in. */
export interface PlanContext {
  settings: Settings;
  /** Fires when the run is cancelled. */
  signal: AbortSignal;
  /** The run's back end, chosen on first use. */
  backend(): Promise<Backend>;
}

/** They name the certificates that a proxy or a registry is trusted by. */
export const TRUST_VARIABLES: string[] = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];

/** Any user may write here, and unlike the sandbox's own folders it is part of a commit. */
const WARM_DIR = '/var/tmp';

/** What a sandbox in a container takes from its image's variables, given as `NAME=value`, and where that image has the agent. */
export function containerEnv(
  variables: string[],
  { agent, image, network }: OpenOptions,
  settings: Settings,
): Partial<SandboxPlan> {
  const imageEnv = new Map(variables.map((line) => line.split(/=(.*)/s, 2) as [string, string]));
  // The image's own environment is not the user's, so these may pass.
  const trust = [...imageEnv].filter(([variable]) => TRUST_VARIABLES.includes(variable));
  return {
    agentDir: agent && '/opt/agent',
    warmDir: agent && !image ? WARM_DIR : undefined,
    path: imageEnv.get('PATH')?.split(':') ?? [],
    env: network ? { ...fetchEnv(settings), ...Object.fromEntries(trust) } : {},
  };
}

export function workerSource(): string {
  return readFileSync(join(packageRoot, 'dist/worker.cjs'), 'utf8');
}
