import type { Check, Evidence } from '../../contract/report.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { plural } from '../../util/text.ts';
import { type Contract, type InstallerFinding, named } from './finding.ts';
import { type HomeSetup, shown } from './homes.ts';
import { keepsUserData, removeAbsent } from './losses.ts';
import { bundleMembers, createsConfig, installs, reinstalls, unsupportedKind } from './presence.ts';
import { idempotent, removes } from './repeats.ts';
import { keepsFormatting, noResidue } from './traces.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

/** The worst for users come first, because a table has room for one name. */
const CONTRACTS = [
  keepsUserData,
  installs,
  bundleMembers,
  createsConfig,
  unsupportedKind,
  idempotent,
  removes,
  removeAbsent,
  reinstalls,
  noResidue,
  keepsFormatting,
];
const MAX_SHOWN = 4;

/** One check for each contract that these trials of one package bear on. */
export function checksOf(part: string, trials: InstallerTrial[]): Check[] {
  return CONTRACTS.flatMap((contract) => checkOf(contract, part, trials) ?? []);
}

function checkOf({ id, promise, hint, judge }: Contract, part: string, trials: InstallerTrial[]) {
  const verdict = verdicts(id, part);
  const judged = trials.map((trial) => ({ setting: trial.setting, judgement: judge(trial) }));
  const tried = judged.flatMap(({ setting, judgement }) => (Array.isArray(judgement) ? [{ setting, judgement }] : []));
  if (judged.every(({ judgement }) => judgement === null)) return undefined;
  if (tried.length === 0) {
    return verdict.skip('Not reached, because of an earlier failure.', { cause: 'not-reached' });
  }

  const byMessage = new Map<string, { finding: InstallerFinding; setting: HomeSetup; homes: Set<string> }>();
  for (const { setting, judgement } of tried) {
    for (const finding of judgement) {
      const group = byMessage.get(finding.message) ?? { finding, setting, homes: new Set() };
      byMessage.set(finding.message, group);
      group.homes.add(setting.name);
    }
  }
  if (byMessage.size === 0) return verdict.pass(`${promise} (${plural(tried.length, 'home')}).`);

  const groups = [...byMessage.values()].sort(
    (a, b) => Number(a.finding.warning ?? 0) - Number(b.finding.warning ?? 0),
  );
  const told = groups.slice(0, MAX_SHOWN);
  const sentences = told.map(({ finding, homes }) => {
    const where = homes.size > 2 && homes.size === tried.length ? 'every home' : `home: ${[...homes].join(', ')}`;
    return `${finding.message.replace(/\.$/, '')} (${where}).`;
  });
  const untold = [...new Set(groups.slice(MAX_SHOWN).flatMap(({ homes }) => [...homes]))];
  if (untold.length > 0) sentences.push(`There is more in ${named(untold, '')}.`);
  const shownSteps = told.flatMap(({ finding, setting }) => [
    ...(finding.evidence ?? []),
    ...stepEvidence(finding.step, setting),
  ]);
  const details = { hint, evidence: [...new Map(shownSteps.map((it) => [it.label, it])).values()] };
  return verdict[told[0]?.finding.warning ? 'warn' : 'fail'](sentences.join(' '), details);
}

export function stepEvidence(
  { title, before, after, command, code, output }: InstallerStep,
  setting: HomeSetup,
): Evidence[] {
  const where = `${setting.package.name}, ${setting.name} home`;
  return [
    ...evidence(
      'diff',
      `${title}: changes (${where})`,
      before.diff(after, (path) => shown(setting, path)),
    ),
    ...evidence('text', `${title}: output (${where})`, `$ ${command}\n${output}\n(exit ${code})`, 2000),
  ];
}
