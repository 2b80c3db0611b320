import { randomInt } from 'node:crypto';
import type { CellContext } from '../../contract/case.ts';
import type { Backend } from '../../sandbox/backend.ts';
import type { RunResult, Sandbox } from '../../sandbox/sandbox.ts';
import { parseJson } from '../../util/json.ts';
import { carry } from './carry.ts';
import { installStreams } from './mocks/commands.ts';
import type { MockName } from './mocks/streams.ts';
import type { AnimusPlugin } from './plugin.ts';
import { settingsNeededSchema } from './protocol.ts';
import { PluginSession } from './session.ts';
import { fill, type Placeholders } from './settings.ts';

const START_MS = 10_000;

export interface RigOptions {
  /** The mock that a provider has to use. Default: any. */
  mock?: MockName | undefined;
  /** Replaces the limit of every call. */
  callTimeoutMs?: number | undefined;
}

/** A plugin in a sandbox, ready to be started again and again. Each start has new folders, HOME included. */
export class Rig {
  readonly sandbox: Sandbox;
  readonly plugin: AnimusPlugin;
  readonly options: RigOptions;
  readonly #argv: string[];
  #launches = 0;
  #manifest: Promise<RunResult> | undefined;

  private constructor(sandbox: Sandbox, plugin: AnimusPlugin, options: RigOptions, argv: string[]) {
    this.sandbox = sandbox;
    this.plugin = plugin;
    this.options = options;
    this.#argv = argv;
  }

  static async open(backend: Backend, cell: CellContext, plugin: AnimusPlugin, options: RigOptions): Promise<Rig> {
    const sandbox = await backend.open({ signal: cell.signal });
    sandbox.serve(cell);
    cell.facts.notes.push(...plugin.notes);
    const [argv] = await Promise.all([carry(sandbox, plugin.argv), installStreams(sandbox)]);
    return new Rig(sandbox, plugin, options, argv);
  }

  limit(standardMs: number): number {
    return this.options.callTimeoutMs ?? standardMs;
  }

  get startLimit(): number {
    return Math.max(START_MS, this.limit(0));
  }

  async start(extraEnv: Record<string, string> = {}): Promise<PluginSession> {
    const { placeholders, ...command } = await this.#command(extraEnv);
    return new PluginSession(await this.sandbox.spawn(command), placeholders, command.env);
  }

  /** The outcome of `--manifest`, which is run once. */
  manifest(): Promise<RunResult> {
    this.#manifest ??= this.#command({}).then(({ argv, cwd, env }) =>
      this.sandbox.run({ argv: [...argv, '--manifest'], cwd, env, signal: AbortSignal.timeout(this.startLimit) }),
    );
    return this.#manifest;
  }

  /** The variables that the manifest requires and that `env` lacks. */
  async missingSettings(env: Record<string, string>): Promise<string[]> {
    const needed = settingsNeededSchema.safeParse(parseJson((await this.manifest()).stdout)).data?.env_required ?? [];
    const given = { ...this.sandbox.env, ...env };
    return needed.filter(({ name, required }) => required !== false && !given[name]).map(({ name }) => name);
  }

  async #command(extraEnv: Record<string, string>) {
    const base = `${this.sandbox.paths.project}/${++this.#launches}`;
    const folders = ['project', 'home', 'tmp'].map((path) => ({ path, type: 'dir' as const }));
    const [port] = await Promise.all([this.#freePort(), this.sandbox.writeTree(base, folders)]);
    const dir = `${base}/project`;
    const placeholders: Placeholders = { port: String(port), dir, mock: this.options.mock ?? 'claude' };
    const env = {
      HOME: `${base}/home`,
      TMPDIR: `${base}/tmp`,
      ANIMUS_LOG_FILE_PATH: `${dir}/events.jsonl`,
      ...fill(this.plugin.settings.env, placeholders),
      ...extraEnv,
    };
    return { argv: fill(this.#argv, placeholders), cwd: dir, env, placeholders };
  }

  /** Below the range that systems hand out by themselves. Only a sandbox on the host's network has ports in use. */
  async #freePort(): Promise<number> {
    const port = randomInt(20_000, 32_000);
    return !this.sandbox.hasOwnNetwork && (await this.sandbox.accepts(port)) ? this.#freePort() : port;
  }
}
