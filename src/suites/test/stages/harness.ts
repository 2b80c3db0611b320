import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LabError } from '../../../contract/errors.ts';
import { didYouMean } from '../../../util/spelling.ts';

const FIRST_CATEGORIES = ['smoke', 'unit', 'integration', 'e2e', 'regression'];
/** Where features and their steps are kept, beside the stages of the same category. */
const OTHER_FOLDERS = ['features', 'steps', 'node_modules'];

export interface Stage {
  category: string;
  name: string;
  /** On the host. */
  dir: string;
}

/** The stages under `<harness>/tests/`, in the order that they run. */
export function findStages(harness: string): Stage[] {
  const categories = foldersIn(join(harness, 'tests'));
  const ordered = new Set([...FIRST_CATEGORIES.filter((name) => categories.includes(name)), ...categories]);
  return [...ordered].flatMap((category) => {
    const parent = join(harness, 'tests', category);
    const stages = foldersIn(parent).map((name) => ({ category, name, dir: join(parent, name) }));
    // A folder with no script beside real stages is a stage whose script is misnamed: it must fail, not vanish.
    if (stages.some(hasScript))
      return stages.filter((stage) => hasScript(stage) || !OTHER_FOLDERS.includes(stage.name));
    return FIRST_CATEGORIES.includes(category) ? stages.filter(holdsShellFile) : [];
  });
}

/** Categories run in the order given. Names only filter. */
export function selectStages(stages: Stage[], categories: string[], names: string[]): Stage[] {
  const inCategories = [...new Set(categories)].flatMap((name) => stages.filter(({ category }) => category === name));
  const candidates = categories.length > 0 ? inCategories : stages;
  return names.length > 0 ? candidates.filter(({ name }) => names.includes(name)) : candidates;
}

/** A mistyped filter would otherwise leave stages out without a word. */
export function requireKnown(stages: Stage[], field: 'category' | 'name', wanted: string[]): void {
  const known = [...new Set(stages.map((stage) => stage[field]))];
  const unknown = wanted.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new LabError(
    field === 'category'
      ? `No stage is in the category "${unknown}".`
      : `"${unknown}" is no path and no selected stage.`,
    `${didYouMean(unknown, known)}There are: ${known.join(', ') || 'none'}.`,
  );
}

function hasScript({ dir }: Stage): boolean {
  return ['patch.sh', 'assertions.sh'].some((name) => existsSync(join(dir, name)));
}

function holdsShellFile({ dir, name }: Stage): boolean {
  return !OTHER_FOLDERS.includes(name) && readdirSync(dir).some((file) => file.endsWith('.sh'));
}

function foldersIn(dir: string): string[] {
  const isFolder = (path: string) => existsSync(path) && statSync(path).isDirectory();
  if (!isFolder(dir)) return [];
  return readdirSync(dir)
    .filter((name) => !name.startsWith('.') && isFolder(join(dir, name)))
    .sort();
}
