import type { Evidence } from '../../contract/report.ts';
import type { InstallerStep, InstallerTrial } from './trial.ts';

/** A way in which a contract was broken in one home. */
export interface InstallerFinding {
  /** A sentence. */
  message: string;
  step: InstallerStep;
  warning?: boolean;
  evidence?: Evidence[];
}

/** `null`: the contract is not about this home. `not-reached`: it is, but nothing was installed to try it on. */
export type Judgement = InstallerFinding[] | null | 'not-reached';

export interface Contract {
  id: string;
  /** What a pass says. */
  promise: string;
  hint: string;
  judge(trial: InstallerTrial): Judgement;
}

/** The finding that a step did not exit with 0, as a list to spread. */
export function failedExit(step: InstallerStep): InstallerFinding[] {
  if (step.code === 0) return [];
  return [{ step, message: `${step.title} ${step.code === null ? 'was killed' : `exited with ${step.code}`}.` }];
}

/** `"a", "b" and 3 more` */
export function named(all: string[], quote = '"'): string {
  const names = [...new Set(all)];
  const quoted = names.slice(0, 3).map((name) => quote + name + quote);
  return new Intl.ListFormat('en-GB').format(names.length > 3 ? [...quoted, `${names.length - 3} more`] : quoted);
}
