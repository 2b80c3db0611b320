import type { Server } from 'node:http';
import { stripVTControlCharacters } from 'node:util';
import type { Driver, DriverContext, Launch } from '../agents/driver.ts';
import { quickStart } from '../agents/quick-start.ts';
import { realAgent, type Target } from '../agents/target.ts';
import { LabError } from '../contract/errors.ts';
import type { Scope } from '../install/client-schema.ts';
import type { ModelRequest } from '../model/dialect.ts';
import { dialects } from '../model/dialects/index.ts';
import { type Model, modelServer } from '../model/server.ts';
import type { Backend } from '../sandbox/backend.ts';
import type { RunResult, Sandbox } from '../sandbox/sandbox.ts';
import { tail } from '../util/tail.ts';
import { type Play, scriptedModel } from './conversation/scripted-model.ts';
import { playSteps, type ScriptStep, type StepResult } from './conversation/steps.ts';
import { Installation, type InstallOptions } from './install/installation.ts';
import type { PreparedSubject } from './install/prepare.ts';

const MAX_REQUESTS = 100;

export interface AgentLabOptions {
  backend: Backend;
  /** Its agent must have been prepared. */
  target: Target;
  /** Default: `user`. */
  scope?: Scope | undefined;
  /** Default: the agent's own choice. */
  model?: string | undefined;
  image?: string | undefined;
  signal?: AbortSignal | undefined;
}

type Choices = Pick<AgentLabOptions, 'target' | 'scope' | 'model'>;

export interface AskOptions {
  /** What the scripted model does: a list of steps, or a function. Default: it answers with a line of text. */
  script?: ScriptStep[] | Play | undefined;
  /** Answers in place of a script. */
  model?: Model | undefined;
  /** Makes the prompt the arguments of this slash command. */
  command?: { name: string; plugin: string | undefined } | undefined;
  maxRequests?: number | undefined;
  /** Kills the agent. `ask` then resolves with what was seen, and the lab stays open. */
  signal?: AbortSignal | undefined;
}

/** One run of the agent. */
export interface Transcript extends RunResult {
  /** The first request of the conversation. Undefined if the agent never got that far. */
  request: ModelRequest | undefined;
  /** Every request, side calls and subagents' included. */
  requests: ModelRequest[];
  /** One for each step of the script that was reached. */
  steps: StepResult[];
  hosts: string[];
}

/** One framework in one fresh sandbox: install, ask, remove. */
export class AgentLab implements AsyncDisposable {
  readonly sandbox: Sandbox;
  readonly target: Target;
  readonly scope: Scope;
  /** The version that is installed in the sandbox. Null for a config-only framework. */
  version: string | null = null;
  /** Time inside the agent's processes so far. */
  agentMs = 0;
  /** The end of what the agent has written to stderr in its newest run, even while that run hangs. */
  stderr: () => string = () => '';
  /** Variables for the agent and all that it starts. */
  readonly env: Record<string, string> = {};
  /** The MCP servers that the agent may call. `install` adds the subject's. */
  readonly servers: Launch['servers'] = [];
  readonly context: DriverContext;
  #server: Server | undefined;

  private constructor(sandbox: Sandbox, { target, scope = 'user', model }: Choices) {
    this.sandbox = sandbox;
    this.target = target;
    this.scope = scope;
    const { home, project, agent = '' } = sandbox.paths;
    this.context = { home, project, agentDir: agent, modelUrl: '', model };
  }

  static async open(options: AgentLabOptions): Promise<AgentLab> {
    const { backend, target, image, signal } = options;
    return AgentLab.inside(await backend.open({ agent: target.agent?.pin, image, signal }), options);
  }

  /** Takes over a sandbox that has the target's agent. */
  static async inside(sandbox: Sandbox, choices: Choices): Promise<AgentLab> {
    const lab = new AgentLab(sandbox, choices);
    await lab.#setUp().catch(async (error) => {
      await lab.dispose();
      throw error;
    });
    return lab;
  }

  get driver(): Driver {
    return realAgent(this.target).driver;
  }

  async #setUp(): Promise<void> {
    const { sandbox, target, context } = this;
    if (!target.agent) return;
    const { package: name } = target.agent.pin;
    const manifest = await sandbox.read(`${context.agentDir}/node_modules/${name}/package.json`);
    if (!manifest) throw new LabError(`The sandbox has no ${name} under ${context.agentDir}.`, 'Run `crosslab setup`.');
    this.version = JSON.parse(manifest.toString()).version;
    const port = await sandbox.listen((socket) => this.#server?.emit('connection', socket) || socket.destroy());
    context.modelUrl = `http://127.0.0.1:${port}`;
    const { files = {}, env } = this.driver.setup(context);
    Object.assign(this.env, env);
    await Promise.all(Object.entries(files).map(([path, text]) => sandbox.write(path, text)));
  }

  /** Installs a subject as this framework's users would. */
  async install(subject: PreparedSubject, options?: InstallOptions): Promise<Installation> {
    const installation = await Installation.stage(this, subject);
    await installation.install(options);
    return installation;
  }

  /** Starts the agent with a prompt and waits for it to end. */
  async ask(prompt: string, options: AskOptions = {}): Promise<Transcript> {
    const { driver } = this;
    const { script = [], command, maxRequests = MAX_REQUESTS } = options;
    const requests: ModelRequest[] = [];
    const steps: StepResult[] = [];
    const broken = new AbortController();
    this.#server = modelServer({
      dialect: dialects[driver.dialect],
      model: options.model ?? scriptedModel(driver, Array.isArray(script) ? playSteps(script, steps) : script),
      maxRequests,
      onRequest: (request) => requests.push(request),
      onError: (error) => broken.abort(error),
    });

    const turn = { ...this.context, prompt, servers: this.servers };
    if (command && 'lacks' in driver.commands) throw new LabError(driver.commands.lacks);
    const argv =
      command && 'launch' in driver.commands
        ? driver.commands.launch(turn, { ...command, args: prompt })
        : driver.launch(turn);
    await this.sandbox.takeHosts();
    const result = await this.runAgent(
      argv,
      AbortSignal.any([broken.signal, ...(options.signal ? [options.signal] : [])]),
    );
    this.#server = undefined;
    broken.signal.throwIfAborted();
    const request = requests.find(({ tools }) => tools.length > 0);
    const hosts = (await this.sandbox.takeHosts()).filter((host) => !driver.ownHosts?.test(host));
    return { ...result, request, requests, steps, hosts };
  }

  /** Runs one of the pin's programs, never a namesake from the PATH. */
  async runAgent([program, ...args]: string[], signal?: AbortSignal): Promise<RunResult> {
    const start = quickStart(this.driver, this.sandbox.system.node, this.sandbox.paths.warm);
    const result = await this.sandbox.run({
      argv: [...start.argv, `${this.context.agentDir}/bin/${program}`, ...args],
      env: { ...start.env, ...this.env },
      signal,
      onSpawn: (child) => {
        const stderr = tail(child.stderr, 8000);
        this.stderr = () => stripVTControlCharacters(stderr());
      },
    });
    this.agentMs += result.durationMs;
    return { ...result, stderr: stripVTControlCharacters(result.stderr) };
  }

  dispose(): Promise<void> {
    return this.sandbox.dispose();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose();
  }
}
