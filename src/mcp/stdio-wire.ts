import { RpcClient } from '../rpc/client.ts';
import type { Command, Sandbox, SandboxProcess } from '../sandbox/sandbox.ts';
import { Inbox, type McpReply, type Wire, type WireTranscript } from './wire.ts';

/** Reading stops after this many lines of junk, since a flood of them could keep our timers from firing. */
const JUNK_LIMIT = 10_000;
/** No check minds a start that is quicker than this. */
const QUICK_MS = 1000;

/** One process of a server. */
export class StdioWire implements Wire {
  readonly child: SandboxProcess;
  readonly inbox = new Inbox((message) => this.#rpc.send(message));
  readonly #rpc: RpcClient;

  private constructor(child: SandboxProcess) {
    this.child = child;
    this.#rpc = new RpcClient(child);
    this.#rpc.onMessage = (message) => this.inbox.take(message);
    child.stdout.on('data', () => this.#rpc.junkCount > JUNK_LIMIT && child.stdout.pause());
  }

  static async start(sandbox: Sandbox, command: Command): Promise<StdioWire> {
    return new StdioWire(await sandbox.spawn(command));
  }

  /** The start of a stdout line that has not ended. */
  get unfinished(): string {
    return this.#rpc.unfinished;
  }

  /** The time from its start to an answer, less what a busy machine added. */
  async ownTimeUntil({ at }: { at: number }): Promise<number> {
    const ms = at - this.child.startedAt;
    return ms < QUICK_MS ? ms : Math.max(0, ms - (await this.child.queuedMs()));
  }

  request(method: string, params: unknown, timeoutMs: number): Promise<McpReply> {
    return this.#rpc.request(method, params, timeoutMs);
  }

  async notify(method: string): Promise<undefined> {
    this.#rpc.send({ method });
  }

  transcript(): WireTranscript {
    const { exchange, junk, junkCount, stderr } = this.#rpc;
    return { exchange, junk: [...junk], junkCount, stderr: stderr() };
  }

  async close(): Promise<void> {
    await this.child.kill();
    await this.child.exited;
  }
}
