import type { Target } from '../../agents/target.ts';
import type { CellContext } from '../../contract/case.ts';
import type { Scope } from '../../install/client-schema.ts';
import { labForCell } from '../../lab/cell.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { offRecord, sight, tookAll, withSighting } from './agent.ts';
import { watchAgent } from './agent-calls.ts';
import { checksOf, stepEvidence } from './checks.ts';
import { applies, type Home, settingOf } from './homes.ts';
import type { Installer } from './installer.ts';
import { isLacking, type Package } from './packages.ts';
import type { Client } from './places.ts';
import { bundleMembers, createsConfig, installs, isNeverFound } from './presence.ts';
import { type NotRewritten, rewriter, whyNotRewritten } from './rewrite.ts';
import { type InstallerTrial, Trials } from './trial.ts';

export interface Plan {
  installer: Installer;
  backend: Backend;
  homes: Home[];
  /** Whether the user chose them. */
  areHomesNamed: boolean;
  scope: Scope;
  /** The clients that a user might have besides the one under test. */
  others: Client[];
}

const mainId = ({ kind }: Package) => (kind === 'bundle' ? bundleMembers : installs).id;
const skipped = (it: Package, why: string) => verdicts(mainId(it), it.part).skip(why);

/** Every kind of package in every home, for one framework. */
export async function runCell(cell: CellContext, target: Target & Client, plan: Plan): Promise<void> {
  const { installer, backend, scope } = plan;
  if (installer.usesAgent && !target.agent) {
    const why = `The installer runs the agent's own program, and ${target.framework.name} did not run.`;
    return cell.check(...installer.packages.map((it) => skipped(it, why)));
  }
  const openLab = () => labForCell(cell, { backend, target, scope });
  const lab = installer.usesAgent ? await openLab() : undefined;
  const sandbox = lab?.sandbox ?? (await backend.open({ signal: cell.signal }));
  if (!lab) sandbox.serve(cell);
  if (!target.agent) cell.facts.notes.push('No agent ran: only the files were checked.');
  const site = { root: `${sandbox.paths.lab}/trial`, platform: sandbox.system.platform };
  const agentCalls = lab && (await watchAgent(lab, site.root));
  const connect = await installer.open(sandbox, agentCalls?.env);
  const runner = new Trials({ sandbox, connect, state: installer.state, rewrite: rewriter(openLab), agentCalls });

  for (const it of installer.packages) {
    const given = { framework: target.framework, driver: target.driver, scope, package: it };
    const settings = plan.homes.map((home) => settingOf(home, site, given, plan.others));
    const hasPlace = settings.some(({ members }) => members.length > 0);
    if (!hasPlace && !it.members.every(({ kind }) => isLacking(target.framework, kind))) {
      cell.check(skipped(it, `No ${scope}-level place for this kind is on record.`));
      continue;
    }

    const reason = whyNotRewritten(target, scope, it);
    const asked = plan.areHomesNamed && plan.homes.includes('rewritten');
    let notRewritten: NotRewritten | undefined = asked && reason ? { reason } : undefined;
    const trials: InstallerTrial[] = [];
    for (const setting of settings) {
      if (!applies(setting, plan.areHomesNamed) || (setting.name === 'rewritten' && reason)) continue;
      const trial = await runner.run(setting);
      if ('reason' in trial) notRewritten = trial;
      else trials.push(trial);
    }

    const typical = trials.find(({ setting }) => setting.name === 'lived-in') ?? trials[0];
    if (typical) {
      const steps = [typical.install, typical.remove].flatMap((step) =>
        step ? stepEvidence(step, typical.setting) : [],
      );
      cell.facts.evidence.push(...steps.filter(({ kind }) => kind === 'diff'));
      const sighting = target.agent && hasPlace && (await sight(openLab, installer, it));
      const isOffRecord = sighting && tookAll(sighting) && isNeverFound(trials);
      for (const found of checksOf(it.part, trials)) {
        const check = isOffRecord && [mainId(it), createsConfig.id].includes(found.id) ? offRecord(found) : found;
        cell.check(sighting && check.id === mainId(it) ? withSighting(check, sighting) : check);
      }
    } else if (!notRewritten) cell.check(skipped(it, 'None of the chosen homes applies.'));
    if (notRewritten) cell.check(untried(it, notRewritten, asked));
  }
  cell.facts.hosts = await sandbox.takeHosts();
}

/** A command of the agent's that fails is no fault of the installer's. It stops only a run that asked for this home. */
function untried({ part }: Package, { reason, output }: NotRewritten, asked: boolean) {
  const details = { evidence: evidence('text', "The agent's command", output ?? '', 2000) };
  return verdicts('rewritten', part)[asked && output !== undefined ? 'error' : 'skip'](reason, details);
}
