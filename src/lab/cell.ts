import type { CellContext } from '../contract/case.ts';
import { evidence } from '../util/checks.ts';
import { AgentLab, type AgentLabOptions } from './agent-lab.ts';
import { screenOf } from './evidence/screen.ts';

/** Opens a lab that ends with the cell, and records on the cell what was used and how long the agent took. */
export async function labForCell(cell: CellContext, options: Omit<AgentLabOptions, 'signal'>): Promise<AgentLab> {
  const { facts } = cell;
  const { agent, framework } = options.target;
  if (agent?.caveat && !facts.notes.includes(agent.caveat)) facts.notes.push(agent.caveat);
  const lab = await AgentLab.open({ ...options, signal: cell.signal });
  lab.sandbox.serve(cell);
  cell.defer(() => {
    facts.agentMs += lab.agentMs;
    if (cell.signal.aborted)
      facts.evidence.push(
        ...evidence('stderr', "The agent's stderr when it was stopped", lab.complaints(lab.stderr())),
        ...screenOf({ screen: lab.screen() }),
      );
    facts.notes.push(
      ...lab.withheld().map((name) => `The agent did not get your ${name}: it needs its own to reach the lab's model.`),
    );
  });
  lab.onStarved = () => cell.trouble.note(`${options.target.framework.name} was short of memory.`);
  facts.frameworkVersion = lab.version;
  if (agent) facts.overrides = agent.driver.overrides;
  else facts.notes.push(`No agent ran: ${framework.name} is config-only, so only its files are checked.`);
  return lab;
}
