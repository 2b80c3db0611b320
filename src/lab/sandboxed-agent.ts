import type { Server } from 'node:http';
import { stripVTControlCharacters } from 'node:util';
import type { AgentStart, Driver, DriverContext, JsonSetting } from '../agents/driver.ts';
import type { RunMode } from '../agents/modes.ts';
import { quickStart } from '../agents/quick-start.ts';
import { realAgent, type Target } from '../agents/target.ts';
import { LabError } from '../contract/errors.ts';
import type { Scope } from '../install/client-schema.ts';
import { formatOf, setValue } from '../install/edit.ts';
import type { AgentPin } from '../sandbox/pin.ts';
import type { Command, RunCommand, RunResult, Sandbox, SandboxProcess } from '../sandbox/sandbox.ts';
import { tail } from '../util/tail.ts';
import { inTerminal } from './conversation/terminal.ts';
import { addWitness, type Witness } from './conversation/witness.ts';

const VERSION_MS = 15_000;

export interface AgentChoices {
  /** Its agent must have been prepared. */
  target: Target;
  /** Default: `user`. */
  scope?: Scope | undefined;
  /** Default: the agent's own choice. */
  model?: string | undefined;
  /** Default: `headless`. */
  mode?: RunMode | undefined;
}

/** One framework in one sandbox, pointed at the lab's model. It starts the agent's programs, and knows no more. */
export class SandboxedAgent {
  readonly sandbox: Sandbox;
  readonly target: Target;
  readonly scope: Scope;
  readonly mode: RunMode;
  /** The version that is installed in the sandbox. Null for a config-only framework. */
  version: string | null = null;
  /** Time inside the agent's processes so far. */
  agentMs = 0;
  /** The end of what the agent's newest process has written to stderr, even while it hangs. */
  stderr: () => string = () => '';
  /** What its terminal UI shows, even while it hangs, or showed at the end of its newest turn. */
  screen: () => string = () => '';
  /** Variables for the agent and all that it starts. */
  readonly env: Record<string, string> = {};
  /** The MCP servers that the agent may call. Installing a subject adds its own. */
  readonly servers: AgentStart['servers'] = [];
  /** The folders of the plugins that are installed. */
  readonly plugins = new Set<string>();
  readonly context: DriverContext;
  /** Takes the agent's connections to the model. Without one they are refused. */
  modelServer: Server | undefined;
  /** Is told when the agent, or a program that it ran, says that it could not get memory. */
  onStarved: (() => void) | undefined;
  /** Set while a hook is installed that may answer a request for approval. Resolves once it has had its say. */
  awaitHooks: (() => Promise<void>) | undefined;
  /** Set while a session-start hook is installed. A UI may take a prompt while that still runs. */
  awaitStartHooks: (() => Promise<void>) | undefined;
  /** Set while servers are installed. Call it before the agent starts; what it returns resolves once they are up. */
  watchServers: (() => Promise<() => Promise<void>>) | undefined;
  /** Set while a hook is installed that the agent may not wait for. Resolves once those that run have ended. */
  awaitLooseHooks: (() => Promise<void>) | undefined;
  #witnesses = 0;
  /** What the driver set. */
  #driverEnv: Record<string, string> = {};

  protected constructor(sandbox: Sandbox, { target, scope = 'user', model, mode = 'headless' }: AgentChoices) {
    this.sandbox = sandbox;
    this.target = target;
    this.scope = scope;
    this.mode = mode;
    const { home, project, agent = '' } = sandbox.paths;
    this.context = { home, project, path: sandbox.env.PATH ?? '', agentDir: agent, modelUrl: '', model };
  }

  get driver(): Driver {
    return realAgent(this.target).driver;
  }

  /** What a driver needs to start the agent as things now stand. */
  get start(): AgentStart {
    return { ...this.context, servers: this.servers, plugins: [...this.plugins] };
  }

  protected async setUp(): Promise<void> {
    const { sandbox, target, context } = this;
    if (!target.agent) return;
    const port = await sandbox.listen((socket) => this.modelServer?.emit('connection', socket) || socket.destroy());
    context.modelUrl = `http://127.0.0.1:${port}`;
    const { files = {}, env } = this.driver.setup(context);
    this.#driverEnv = env;
    Object.assign(this.env, env);
    await Promise.all(Object.entries(files).map(([path, text]) => sandbox.write(path, text)));
    this.version = await this.#installedVersion(target.agent.pin);
  }

  async #installedVersion({ package: name, disk, content }: AgentPin): Promise<string> {
    const { agentDir } = this.context;
    if (disk) {
      const { stdout } = await this.runAgent([name, '--version'], { signal: AbortSignal.timeout(VERSION_MS) });
      return /\d+\.\d+(\.\d+(-[\w.]+)?)?/.exec(stdout)?.[0] ?? `build ${content.slice(0, 8)}`;
    }
    const manifest = await this.sandbox.read(`${agentDir}/node_modules/${name}/package.json`);
    if (!manifest) throw new LabError(`The sandbox has no ${name} under ${agentDir}.`, 'Run `crosslab setup`.');
    return JSON.parse(manifest.toString()).version;
  }

  /** The driver's variables that `env` would now point away from the model, or blank. The agent keeps the driver's. */
  withheld(): string[] {
    return Object.entries(this.#driverEnv).flatMap(([name, value]) =>
      this.env[name] !== value && (value.includes(this.context.modelUrl) || !this.env[name]) ? name : [],
    );
  }

  /** The agent's stderr, less any account that it gives there of the lab's own prompts and calls. */
  complaints(stderr: string): string {
    return this.target.agent?.driver.complaints?.(stderr) ?? stderr;
  }

  /** Makes a command show whether it ran. */
  addWitness(command: string): Promise<Witness> {
    return addWitness(this.sandbox, command, ++this.#witnesses);
  }

  /** Runs one of the agent's programs to its end. */
  async runAgent(
    argv: string[],
    { env, ...options }: Pick<RunCommand, 'signal' | 'env' | 'input'> = {},
  ): Promise<RunResult> {
    const result = await this.sandbox.run({
      ...this.#command(argv, env),
      ...options,
      onSpawn: (child) => this.#watch(child),
    });
    return { ...result, stderr: stripVTControlCharacters(result.stderr) };
  }

  /** Starts one with its stdin open. The caller must read its stdout. */
  async spawnAgent(argv: string[], env?: Record<string, string>): Promise<SandboxProcess> {
    const child = await this.sandbox.spawn(this.#command(argv, env));
    this.#watch(child);
    return child;
  }

  /** Starts one in a pseudo-terminal. Its stdout is what it draws. */
  async spawnInTerminal(argv: string[], env?: Record<string, string>): Promise<SandboxProcess> {
    const child = await this.sandbox.spawn(inTerminal(this.#command(argv, env), this.sandbox.system.platform));
    this.#watch(child);
    return child;
  }

  /** Sets values in the agent's config for good, as its user's answers would. */
  async applySettings(settings: JsonSetting[]): Promise<void> {
    for (const { file, path, value } of settings) {
      const text = (await this.sandbox.read(file))?.toString();
      await this.sandbox.write(file, setValue(text, formatOf(file), path, value) ?? '');
    }
  }

  /** The program is the pin's, never a namesake from the PATH. */
  #command([program, ...args]: string[], env?: Record<string, string>): Command {
    const start = quickStart(this.driver, this.sandbox.system.node, this.sandbox.paths.warm);
    const kept = this.withheld().map((name) => [name, this.#driverEnv[name]]);
    return {
      argv: [...start.argv, `${this.context.agentDir}/bin/${program}`, ...args],
      env: { ...start.env, ...this.env, ...pastProxy(this.env), ...Object.fromEntries(kept), ...env },
    };
  }

  #watch(child: SandboxProcess): void {
    const stderr = tail(child.stderr, 8000);
    this.stderr = () => stripVTControlCharacters(stderr());
    child.exited.then(
      ({ durationMs }) => {
        this.agentMs += durationMs;
      },
      () => {}, // The sandbox is gone, which whoever waits for the process is told.
    );
  }
}

/** A proxy that is meant for the subject must not take the agent's requests to the model. */
function pastProxy(env: Record<string, string>): Record<string, string> {
  if (!Object.keys(env).some((name) => /^(https?|all|no)_proxy$/i.test(name))) return {};
  const hosts = [env.NO_PROXY ?? env.no_proxy ?? [], '127.0.0.1'].flat().join();
  return { NO_PROXY: hosts, no_proxy: hosts };
}
