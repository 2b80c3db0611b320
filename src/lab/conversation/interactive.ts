import type { Ui } from '../../agents/driver.ts';
import { within } from '../../util/waiting.ts';
import type { SandboxedAgent } from '../sandboxed-agent.ts';
import type { Mode } from './conversation.ts';
import type { LaunchChanges } from './headless.ts';
import { Stuck, UiSession } from './ui-session.ts';

/** How long the UI gets to end by itself, which is when its last hooks run. */
const GOODBYE_MS = 15_000;

/** One process in a pseudo-terminal takes every prompt. */
export function interactive(agent: SandboxedAgent, ui: Ui, { flags = [], env, asking }: UiStart = {}): Mode {
  let session: UiSession | undefined;
  let isSound = false;
  // It rejects only if the sandbox has ended.
  const hesitate = async () => agent.awaitHooks?.().catch(() => {});

  async function start(): Promise<UiSession> {
    await agent.applySettings(ui.settings?.(agent.context) ?? []);
    const plan: NonNullable<Ui['asking']> = (asking && ui.asking) || ui;
    const [program = '', ...args] = plan.argv(agent.start);
    return new UiSession(await agent.spawnInTerminal([program, ...flags, ...args], { ...plan.env, ...env }), ui);
  }

  return {
    name: 'interactive',

    async send(input) {
      const isNew = !session;
      const serversAreUp = isNew ? await agent.watchServers?.() : undefined;
      session ??= await start();
      const { child, terminal } = session;
      agent.screen = () => terminal.screen;
      const kill = () => child.kill().catch(() => {}); // If the sandbox is gone, `exited` says so.
      if (input.signal.aborted) void kill();
      input.signal.addEventListener('abort', kill);
      let stuck: string | undefined;
      try {
        if (isNew) await session.start(serversAreUp, agent.awaitStartHooks);
        await session.turn(input, hesitate);
      } catch (error) {
        if (!(error instanceof Stuck)) throw error;
        stuck = error.message;
      } finally {
        input.signal.removeEventListener('abort', kill);
      }
      isSound = !stuck;
      const exit = session.exit && (await child.exited);
      if (exit) await terminal.drained();
      if (exit?.spawnError) stuck = 'there is no program `script` to give it a terminal';
      const isStuck = stuck && (!exit || exit.spawnError);
      const { screen } = terminal;
      agent.screen = () => screen;
      return { stdout: '', stderr: agent.stderr(), exit, screen, ...(isStuck && { stuck }) };
    },

    async close() {
      if (!session) return;
      const { child } = session;
      if (isSound && !session.exit) {
        const leave = session.leave().catch(() => {});
        await within(
          GOODBYE_MS,
          leave.then(() => child.exited),
        ).catch(() => {});
      }
      isSound = false;
      // Each rejects only if the sandbox has ended, and the agent with it.
      await child
        .kill()
        .then(() => child.exited)
        .catch(() => {});
    },
  };
}

interface UiStart extends LaunchChanges {
  /** Starts it so that it asks for approvals. */
  asking?: boolean;
}
