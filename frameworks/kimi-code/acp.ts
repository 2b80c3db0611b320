import type { ProtocolPlan } from '../../src/agents/driver.ts';
import { acpIn } from '../../src/agents/protocols/acp.ts';
import type { Protocol } from '../../src/agents/protocols/protocol.ts';

const STARTED = /Context compaction started/;
const ENDED = /Compaction (completed|cancelled|is blocked)/;

/** It answers /compact at once, and compacts in the background. A prompt that is sent meanwhile gets no turn of its own. */
function awaitingCompaction({ name, connect }: Protocol): Protocol {
  return {
    name,
    async connect(link) {
      const send = await connect(link);
      const { receive } = link;
      return async (text) => {
        if (!/^\/compact\b/.test(text)) return send(text);
        let hasStarted = false;
        const ended = new Promise<void>((resolve) => {
          link.receive = (message) => {
            hasStarted ||= STARTED.test(JSON.stringify(message));
            if (ENDED.test(JSON.stringify(message))) resolve();
            receive(message);
          };
        });
        const complaint = await send(text);
        if (hasStarted) await ended;
        link.receive = receive;
        return complaint;
      };
    },
  };
}

export function overAcp(mode: 'auto' | 'default'): ProtocolPlan {
  return { protocol: awaitingCompaction(acpIn(mode)), argv: () => ['kimi', 'acp'] };
}
