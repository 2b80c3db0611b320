import type { Framework } from '../../agents/registry.ts';
import type { Target } from '../../agents/target.ts';
import type { CellContext } from '../../contract/case.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { verdicts } from '../../util/checks.ts';
import { sight, withSighting } from './agent.ts';
import { checksOf, stepEvidence } from './checks.ts';
import { applies, type Home, settingOf } from './homes.ts';
import type { Installer } from './installer.ts';
import { fieldOf, PACKAGES } from './packages.ts';
import { bundleMembers, installs } from './presence.ts';
import { type InstallerTrial, Trials } from './trial.ts';

export interface Plan {
  installer: Installer;
  backend: Backend;
  homes: Home[];
  scope: Scope;
  /** The clients that a user might have besides the one under test. */
  others: Framework[];
}

/** Every kind of package in every home, for one framework. */
export async function runCell(cell: CellContext, target: Target, plan: Plan): Promise<void> {
  const { installer, backend, homes, scope } = plan;
  const { framework } = target;
  const sandbox = await backend.open({ signal: cell.signal });
  sandbox.serve(cell);
  if (!target.agent) cell.facts.notes.push('No agent ran: only the files were checked.');
  const runner = new Trials(sandbox, await installer.open(sandbox), plan.others);
  const site = { root: `${sandbox.paths.lab}/trial`, platform: sandbox.system.platform };

  for (const it of PACKAGES.filter(({ kind }) => installer.kinds.includes(kind))) {
    const main = it.kind === 'bundle' ? bundleMembers : installs;
    const settings = homes.map((home) => settingOf(home, site, { framework, scope, package: it }));
    const hasPlace = settings.some(({ members }) => members.length > 0);
    const unsupported = it.members.every(({ kind }) => framework.lacks?.includes(fieldOf(kind)));
    const trials: InstallerTrial[] = [];
    if (hasPlace || unsupported) for (const setting of settings.filter(applies)) trials.push(await runner.run(setting));

    const typical = trials.find(({ setting }) => setting.name === 'lived-in') ?? trials[0];
    if (!typical) {
      const why = hasPlace
        ? 'None of the chosen homes applies.'
        : `No ${scope}-level place for this kind is on record.`;
      cell.check(verdicts(main.id, it.part).skip(why));
      continue;
    }
    const steps = [typical.install, typical.remove].flatMap((step) =>
      step ? stepEvidence(step, typical.setting) : [],
    );
    cell.facts.evidence.push(...steps.filter(({ kind }) => kind === 'diff'));

    const sighting = target.agent && hasPlace && (await sight(cell, { backend, target, scope }, installer, it));
    const checks = checksOf(it.part, trials, installer.state);
    cell.check(...checks.map((check) => (sighting && check.id === main.id ? withSighting(check, sighting) : check)));
  }
  cell.facts.hosts = await sandbox.takeHosts();
}
