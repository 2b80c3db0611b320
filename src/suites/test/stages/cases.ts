import { readdirSync, readFileSync } from 'node:fs';
import { basename, isAbsolute, posix, relative, resolve } from 'node:path';
import { inEnvFiles } from '../../../capability/secrets.ts';
import type { Case, CellContext } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { outliving } from '../../../util/cell-clock.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import type { SourceEntry } from '../../../util/content.ts';
import { digest } from '../../../util/text.ts';
import { complaintsIn } from './checks.ts';
import type { Stage } from './harness.ts';
import { below, keepTree, projectRootOf, readProject } from './project.ts';
import { StageShell, transcript } from './shell.ts';
import { partOf, runStage, succeeded } from './stage.ts';

const TIMEOUT_MS = 15 * 60_000;
/** The sandbox's home is empty, and git refuses to commit without a name. A repository's own config still wins. */
const GIT_CONFIG = '[user]\n\tname = crosslab\n\temail = crosslab@example.invalid\n';

export interface StageOptions {
  backend: Backend;
  /** The folder that is copied into the sandbox. Default: the git checkout that holds the harness. */
  root?: string | undefined;
  /** The report folder, which is not copied. */
  sources: string[];
  setup?: string | undefined;
  env: Record<string, string>;
  idempotent: boolean;
  /** Given when `$SANDBOX` is to be kept. It is told where. */
  onKept?: ((dir: string) => void) | undefined;
  rerun: string[];
}

/** A harness is one cell, because its stages build on one another. */
export function harnessCase(harness: string, stages: Stage[], options: StageOptions): Case {
  const root = resolve(options.root ?? projectRootOf(harness));
  if (below(root, harness) === undefined) {
    throw new LabError(`${harness} is not inside ${root}.`, 'Give --root a folder that holds the harness.');
  }
  const subject = below('.', harness) || basename(resolve(harness));
  let files: SourceEntry[] = [];
  let notes: string[] = [];
  const secrets: string[] = [];
  return {
    id: `stages/${below('.', harness) ?? relative('.', harness)}`.replace(/\/$/, ''),
    suite: 'stages',
    subject,
    framework: null,
    rerun: options.rerun,
    timeoutMs: TIMEOUT_MS,
    secrets,
    fingerprint: digest(...stages.map(partOf)),
    async prepare(progress, signal) {
      const scripts = stages.flatMap(({ dir }) =>
        readdirSync(dir)
          .filter((name) => name.endsWith('.sh'))
          .map((name) => resolve(dir, name)),
      );
      const commands = [options.setup ?? '', ...Object.values(options.env)].map((text) => text.replaceAll(root, '.'));
      ({ files, notes } = readProject(root, [...scripts, ...options.sources], commands));
      secrets.push(...inEnvFiles(files, root));
      await options.backend.prepare(undefined, progress, signal);
    },
    async run(cell) {
      // After a timeout its files may still be wanted.
      const sandbox = await options.backend.open({ signal: outliving(cell.signal) });
      if (cell.signal.aborted) return sandbox.dispose();
      sandbox.serve(cell);
      cell.facts.notes.push(...notes);
      const copy = `${sandbox.paths.project}/${basename(root)}`;
      await sandbox.writeTree(copy, files);
      const inCopy = (path: string) => {
        const inner = below(root, path);
        return inner === undefined ? undefined : posix.join(copy, inner);
      };
      await runHarness({ cell, sandbox, copy, here: inCopy(harness) ?? copy, inCopy }, stages, options);
    },
  };
}

interface HarnessPlace {
  cell: CellContext;
  sandbox: Sandbox;
  /** The project's copy, and the harness in it. */
  copy: string;
  here: string;
  inCopy(hostPath: string): string | undefined;
}

async function runHarness(place: HarnessPlace, stages: Stage[], options: StageOptions): Promise<void> {
  const { cell, sandbox, here } = place;
  const shared = `${sandbox.paths.tmp}/sandbox`;
  await sandbox.writeTree(sandbox.paths.tmp, [{ type: 'dir', path: 'sandbox' }]);
  await sandbox.write(`${sandbox.paths.home}/.gitconfig`, GIT_CONFIG);
  const log: string[] = [];
  cell.defer(() => cell.attach('stages.log', log.join('')));
  if (options.onKept) {
    cell.defer(async () => {
      const kept = keepTree(await sandbox.readTree(shared));
      cell.facts.notes.push(`$SANDBOX is kept at ${kept}`);
      options.onKept?.(kept);
    });
  }

  const { shell, sourced } = await startShell(place, shared, options);
  const setup = await shell.next();
  log.push(transcript(setup));
  if (!succeeded(setup) || complaintsIn(setup).length > 0) {
    const message = 'The set-up failed, so no stage was run.';
    const details = { hint: 'Check --source and --setup.', evidence: evidence('text', 'Output', transcript(setup)) };
    return cell.check(verdicts('stage', 'setup').error(message, details));
  }

  const watched = { $SANDBOX: shared, $HOME: sandbox.paths.home, '.': place.copy };
  const snapshot = async () => {
    const lists = Object.entries(watched).map(async ([label, dir]) =>
      (await sandbox.snapshot(dir)).map((entry) => ({ ...entry, path: `${label}/${entry.path}` })),
    );
    return (await Promise.all(lists)).flat();
  };
  let gone = false;
  const send = async (command: string) => {
    if (gone) throw new LabError('A stage killed the shell, so the rest were not run.', 'Do not signal $$ in a stage.');
    const answer = await shell.send(command);
    gone = answer.end === 'gone';
    log.push(transcript(answer));
    return answer;
  };
  for (const stage of stages) {
    log.push(`\n=== ${stage.category}/${stage.name} ===\n`);
    const checks = await runStage(stage, { send, here, sourced, snapshot: options.idempotent ? snapshot : undefined });
    for (const check of checks) cell.check(check);
    shell.throwIfCut();
  }
}

async function startShell({ cell, sandbox, copy, here, inCopy }: HarnessPlace, shared: string, options: StageOptions) {
  const sourced = new Map<string, string>();
  for (const file of options.sources) {
    const path = inCopy(file) ?? `${sandbox.paths.lab}/sources/${sourced.size}/${basename(file)}`;
    await sandbox.write(path, readFileSync(file));
    sourced.set(path, relative('.', file));
  }
  const translate = (value: string) => value.replace(/[^:]+/g, (path) => (isAbsolute(path) && inCopy(path)) || path);
  const settings = Object.entries(options.env).map(([name, value]) => [name, translate(value)]);
  const shell = await StageShell.start(sandbox, {
    sources: [...sourced.keys()],
    cwd: inCopy('.') ?? copy,
    env: { ...Object.fromEntries(settings), SANDBOX: shared, CROSSLAB_HERE: here, CROSSLAB_SETUP: options.setup ?? '' },
    signal: cell.signal,
  });
  return { shell, sourced };
}
