/** The model's use of the subject's servers in the first turn. */
import { matchTools } from '../../../lab/evidence/names.ts';
import type { Agenda } from '../agenda.ts';
import type { TakenAction } from '../hooks/timeline.ts';
import type { Observing } from '../observation.ts';
import { inOrder } from './calls.ts';

/** Every request repeats all tools, so past this many the lab's own calls share replies. */
export const MAX_CALL_REPLIES = 30;

type Planned = ReturnType<typeof inOrder>[number];

export async function tryTools(observing: Observing, { tools, act }: Agenda): Promise<void> {
  const { lab, actions, timeline, notes } = observing;
  if (tools.length === 0) return;
  await timeline.mark({ kind: 'other', label: 'looking for tools' });
  notes.offeredTools = await actions.tools();
  notes.tools = matchTools(tools, notes.offeredTools);
  if (!act) return;
  notes.startHosts.push(...(await lab.sandbox.takeHosts()));
  const planned = inOrder(tools);
  for (const stated of planned.filter(({ call }) => call.stated !== undefined)) {
    if (stated.tool.late && !notes.tools.has(stated.tool)) {
      await timeline.mark({ kind: 'other', label: 'looking for tools' });
      const [offer] = matchTools([stated.tool], await actions.toolsNow()).values();
      if (offer) notes.tools.set(stated.tool, offer);
    }
    await callAll(observing, [stated]);
  }
  const own = planned.filter(({ call }) => call.stated === undefined);
  const size = Math.ceil(own.length / MAX_CALL_REPLIES);
  const isFatal = ({ call }: Planned) => call.direct?.silence !== undefined;
  const harmless = own.filter((it) => !isFatal(it));
  for (let at = 0; at < harmless.length; at += size) await callAll(observing, harmless.slice(at, at + size));
  for (const fatal of own.filter(isFatal)) await callAll(observing, [fatal]);
}

async function callAll({ lab, actions, timeline, notes, afterCall }: Observing, planned: Planned[]): Promise<void> {
  const offered = planned.flatMap(({ tool, call }) => {
    const offer = notes.tools.get(tool);
    return offer ? { tool, call, offer } : [];
  });
  const [first] = offered;
  if (!first) return;
  const { tool, call, offer } = first;
  const action: TakenAction =
    offered.length > 1
      ? { kind: 'other', label: 'calls of several tools' }
      : {
          ...{ kind: 'tool' as const, label: `a call of ${tool.name}`, call, guessed: call.invented },
          names: [offer.name, `mcp__${tool.server}__${tool.name}`],
          stated: call.blocked ? { id: tool.id, blocked: true, place: call.stated } : undefined,
        };
  await timeline.take(action, async () => {
    const outcomes = await actions.callTools(offered.map((it) => ({ tool: it.offer, args: it.call.args })));
    const hosts = (await lab.sandbox.takeHosts()).filter((host) => !lab.driver.ownHosts?.test(host));
    for (const [index, it] of offered.entries()) notes.calls.set(it.call, { outcome: outcomes[index], hosts });
    await afterCall();
    return { outcome: outcomes[0] };
  });
}

export async function tryResources({ lab, actions, timeline, notes }: Observing, agenda: Agenda): Promise<void> {
  if (!agenda.act || agenda.resources.length === 0) return;
  notes.startHosts.push(...(await lab.sandbox.takeHosts()));
  for (const resource of agenda.resources) {
    await timeline.mark({ kind: 'other', label: 'reading a resource' });
    notes.resources.set(resource.id, await actions.readResource(resource.server, resource.uri));
  }
  // What a resource reaches for is no host that the server tries at every start.
  await lab.sandbox.takeHosts();
}
