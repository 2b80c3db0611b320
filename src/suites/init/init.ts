import { existsSync, lstatSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { findFramework } from '../../agents/registry.ts';
import { CONFIG_FILES } from '../../capability/config.ts';
import { Ignored } from '../../capability/ignored/git.ts';
import { loadSubjects } from '../../capability/load.ts';
import { type Part, partsOf } from '../../capability/subject.ts';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { defaultIds, expandAll } from '../../util/framework-folders.ts';
import { isFolderSpec, ONLY_BY_FLAG } from '../../util/framework-spec.ts';
import { groupBy, unique } from '../../util/lists.ts';
import { pathWithin } from '../../util/paths.ts';
import { oneLine, withoutLogCommands } from '../../util/printable.ts';
import { asOperand, listOf, plural, shellQuote } from '../../util/text.ts';
import { findProject, type Project } from './project.ts';
import { configText, workflowText } from './templates.ts';
import type { ToolListing } from './tools.ts';
import { weeklyText } from './weekly.ts';

const WORKFLOW_FILES = ['crosslab.yml', 'crosslab.yaml'];
const WEEKLY_FILES = ['crosslab-weekly.yml', 'crosslab-weekly.yaml'];

/** Writes what is missing, and returns what to tell the user. `findTests` lists what `crosslab test` would run. */
export async function initialize(
  dir: string,
  { framework: wanted = [], weekly }: { framework?: string[]; weekly?: boolean },
  context: PlanContext,
  progress: Progress,
  findTests: (dir: string) => string[],
): Promise<string> {
  if (statSync(dir, { throwIfNoEntry: false })?.isFile()) {
    throw new LabError(`${dir}: not a folder`, 'Name the folder that holds it.');
  }
  const subjects = await loadSubjects(dir);
  const parts = subjects.flatMap((subject) => subject.parts);
  const frameworks = await frameworkNames(wanted);
  const project = await findProject(resolve(dir));
  // CI has only what git has.
  const ignored = new Ignored(resolve(dir));
  const tests = findTests(dir).filter((path) => ignored.topOf(pathWithin(dir, path) ?? '') === undefined);
  const workflow = workflowText(project, tests.length > 0);
  const configured = wanted.length > 0 ? wanted : subjects.flatMap(({ config }) => config.frameworks);
  const weeklyWorkflow = weekly && (await weeklyText(project, await frameworkNames(configured)));
  const listings: ToolListing[] = [];
  if (partsOf(parts, 'server').length > 0 && !CONFIG_FILES.some((name) => existsSync(join(dir, name)))) {
    const { listTools } = await import('./tools.ts');
    for (const subject of subjects) listings.push(...(await listTools(subject, context, progress)));
  }
  const config = configText(parts, frameworks, project, listings);
  const untested = subjects.flatMap((subject) => subject.untested).map(({ id }) => id);
  const lines = [
    ...inventory(parts),
    ...listings.map(toolsLine),
    ...(tests.length > 0
      ? [`Found ${plural(tests.length, 'test')} of your own, for \`crosslab test\`: ${listOf(tests, 3)}`]
      : []),
    ...unique(subjects.flatMap(({ notes }) => notes)),
    ...(untested.length > 0 ? [`Cannot test ${listOf(untested)}; a run says why.`] : []),
    '',
    writeNew(dir, CONFIG_FILES, config),
    writeNew(join(project.root, '.github/workflows'), WORKFLOW_FILES, workflow),
    ...(weeklyWorkflow ? [writeNew(join(project.root, '.github/workflows'), WEEKLY_FILES, weeklyWorkflow)] : []),
    '',
    ...nextSteps(dir, project),
  ];
  return withoutLogCommands(`${lines.map(oneLine).join('\n')}\n`);
}

async function frameworkNames(wanted: string[]): Promise<string[]> {
  if (wanted.length === 0) return defaultIds();
  const names = expandAll(wanted).map(async (name) => {
    if (isFolderSpec(name)) throw new LabError(`crosslab.yaml cannot list ${name}.`, ONLY_BY_FLAG);
    const [id = '', ...version] = name.split('@');
    return [(await findFramework(id)).id, ...version].join('@');
  });
  return unique(await Promise.all(names));
}

function inventory(parts: Part[]): string[] {
  return groupBy(parts, ({ kind }) => kind).map((group) => {
    const { kind } = group[0];
    const names = group.map(({ id }) => id.slice(kind.length + 1));
    return `Found ${plural(group.length, kind === 'instructions' ? 'instructions file' : kind)}: ${listOf(names)}`;
  });
}

function toolsLine(listing: ToolListing): string {
  if ('problem' in listing) return `Could not list the tools of ${listing.server}. ${listing.problem}`;
  return `Found ${plural(listing.tools.length, 'tool')} of ${listing.server}, each with an entry under \`calls\`, commented out.`;
}

/** Writes the first of `names`, unless any of them is there. */
function writeNew(dir: string, names: string[], text: string): string {
  const paths = names.map((name) => relative('.', join(dir, name)));
  const kept = paths.find((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (kept) return `Kept ${kept}, which was already there.`;
  const [path = ''] = paths;
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
  } catch (error) {
    // Half a file would be kept by the next run.
    if ((error as NodeJS.ErrnoException).syscall === 'write') rmSync(path);
    throw new LabError(`Could not write ${path}: ${messageOf(error)}`, 'Mend that, and run `crosslab init` again.');
  }
  return `Wrote ${path}`;
}

function nextSteps(dir: string, { root, home, dependency }: Project): string[] {
  const file = /^(?:git\+)?file:(.*)/.exec(dependency ?? '')?.[1];
  const isUnreachable = file && !pathWithin(root, resolve(root, home, file));
  const path = /^[./]/.test(dir) || resolve(dir) === dir ? dir : `./${dir}`;
  return [
    ...(dependency
      ? []
      : ['The workflow needs crosslab as a dev dependency: npm install --save-dev <tarball or git URL>']),
    ...(isUnreachable ? [`CI cannot reach ${dependency}: commit a tarball, or install from a git URL.`] : []),
    `With crosslab-report in your .gitignore, try: ${dependency ? 'npx ' : ''}${shellQuote(['crosslab', 'run', asOperand(path)])}`,
  ];
}
