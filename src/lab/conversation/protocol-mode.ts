import { finished } from 'node:stream/promises';
import type { ProtocolPlan } from '../../agents/driver.ts';
import type { AgentLink, SendPrompt } from '../../agents/protocols/protocol.ts';
import { messageOf } from '../../contract/errors.ts';
import { LineSplitter } from '../../rpc/lines.ts';
import type { SandboxProcess } from '../../sandbox/sandbox.ts';
import { isRecord, parseJson } from '../../util/json.ts';
import { clip } from '../../util/text.ts';
import { within } from '../../util/waiting.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Approver } from './approvals.ts';
import type { Mode } from './conversation.ts';
import type { TurnOutput } from './transcript.ts';

const LINE_LIMIT = 64 * 2 ** 20;
const KEPT_LINES = 1000;
/** How long an agent gets to end by itself once its stdin is closed, which is when its last hooks run. */
const GOODBYE_MS = 3000;
/** How long the last words of an agent that has ended are awaited. */
const DRAIN_MS = 1000;

/** One process for all prompts, which speaks a protocol on its stdio. */
export function protocolMode(agent: SandboxedAgent, plan: ProtocolPlan): Mode {
  let running: { child: SandboxProcess; connected: Promise<SendPrompt> } | undefined;
  let approver: Approver | undefined;
  let lines: string[] = [];

  async function start() {
    const child = await agent.spawnAgent(plan.argv(agent.start), plan.env);
    const link: AgentLink = {
      project: agent.context.project,
      send: (message) => void (child.stdin.writable && child.stdin.write(`${JSON.stringify(message)}\n`)),
      receive() {},
      // It rejects only if the sandbox has ended.
      hesitate: async () => agent.awaitHooks?.().catch(() => {}),
      approve: (request) => approver?.answer(request) ?? true,
      elicit: (message) => approver?.elicit(message) ?? { action: 'decline' },
    };
    const splitter = new LineSplitter(LINE_LIMIT, (line) => {
      if (lines.push(clip(line)) > KEPT_LINES) lines.shift();
      const message = parseJson(line);
      if (isRecord(message)) link.receive(message);
    });
    child.stdout.on('data', (chunk) => splitter.push(chunk));
    return { child, connected: plan.protocol.connect(link) };
  }

  return {
    name: plan.protocol.name,

    async send({ text, signal, ...input }) {
      approver = input.approver;
      lines = [];
      running ??= await start();
      const { child, connected } = running;
      const kill = () => child.kill().catch(() => {}); // If the sandbox is gone, `exited` says so.
      if (signal.aborted) void kill();
      signal.addEventListener('abort', kill);
      const answered = connected.then((sendPrompt) => sendPrompt(text)).catch(messageOf);
      const end = await Promise.race<Pick<TurnOutput, 'exit' | 'complaint'>>([
        child.exited.then((exit) => ({ exit })),
        answered.then((complaint) => ({ exit: undefined, complaint })),
      ]).finally(() => signal.removeEventListener('abort', kill));
      if (end.exit) await within(DRAIN_MS, Promise.allSettled([finished(child.stderr, { writable: false })]));
      return { ...end, stdout: lines.join('\n'), stderr: agent.stderr() };
    },

    async close() {
      const child = running?.child;
      if (!child) return;
      if (child.stdin.writable) child.stdin.end();
      // Each rejects only if the sandbox has ended, and the agent with it.
      await within(GOODBYE_MS, child.exited)
        .then(() => child.kill())
        .then(() => child.exited)
        .catch(() => {});
    },
  };
}
