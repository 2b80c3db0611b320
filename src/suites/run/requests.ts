import type { CellContext } from '../../contract/case.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { REQUESTS_FILE, requestText } from '../../lab/evidence/request-text.ts';
import type { CellEvidence } from './checks/parts.ts';

/** Attaches what the agent sent while the subject was installed. */
export function attachRequests(cell: CellContext, { sandbox, context }: AgentLab, seen: CellEvidence): Promise<void> {
  const { main, turns, commands, typedSkills } = seen;
  const all = [main.transcript, ...turns.map((it) => it.transcript), ...commands.values(), ...typedSkills.values()];
  const { home, project, stage, agent, warm } = sandbox.paths;
  const places = { home, project, stage, agent, warm, model: context.modelUrl };
  return cell.attach(
    REQUESTS_FILE,
    requestText(
      all.flatMap(({ requests }) => requests),
      places,
    ),
  );
}
