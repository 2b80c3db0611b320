/** Runs a varied copy of the checkout in one agent, just as `run` would. */

import { existsSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, relative } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Target } from '../../../agents/target.ts';
import { loadSubjects } from '../../../capability/load.ts';
import type { BareSubject } from '../../../capability/read.ts';
import type { Part, Subject } from '../../../capability/subject.ts';
import type { Case } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Progress } from '../../../contract/events.ts';
import type { Cell, Check } from '../../../contract/report.ts';
import { withHostPaths } from '../../../sandbox/host-paths.ts';
import { inPieces } from '../../../util/content.ts';
import { writeEntries } from '../../../worker/files.ts';
import { type LadderOptions, ladderCases } from '../cases.ts';
import { type Variation, varied } from './variation.ts';

export interface BenchOptions extends Pick<LadderOptions, 'backend' | 'scope' | 'path'> {
  whole: BareSubject;
  jobs: number;
  progress: Progress;
  signal: AbortSignal;
  runCell(testCase: Case): Promise<Cell>;
}

export interface Trial {
  subject: Subject;
  target: Target;
  variations: Variation[];
  /** The parts to try. Default: all. */
  only?: ((part: Part) => boolean) | undefined;
}

export class Bench {
  /** How many cells have been run. */
  runs = 0;
  readonly #options: BenchOptions;
  readonly #limit: LimitFunction;

  constructor(options: BenchOptions) {
    this.#options = options;
    this.#limit = pLimit(options.jobs);
  }

  /** The cell's checks, less lint's. A variation may leave nothing to run, and then there are none. */
  run(trial: Trial): Promise<Check[]> {
    return this.#limit(async () => {
      const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'crosslab-explain-')));
      try {
        const subject = trial.variations.length > 0 ? await this.#copy(trial, scratch) : trial.subject;
        return subject ? await this.#cell(narrowed(subject, trial.only), trial.target) : [];
      } finally {
        rmSync(scratch, { recursive: true, force: true });
      }
    });
  }

  async #copy({ subject, variations }: Trial, scratch: string): Promise<Subject | undefined> {
    const { whole, path } = this.#options;
    const root = join(scratch, basename(whole.root));
    try {
      for (const pieces of inPieces(varied(whole.files, variations))) writeEntries(root, pieces);
      const named = join(root, relative(whole.root, realpathSync(path)));
      const subjects = await loadSubjects(existsSync(named) ? named : root, {
        plugin: subject.plugin,
        exclude: subject.config.exclude,
      });
      const same = subjects.find(({ name }) => name === subject.name) ?? subjects[0];
      return same && { ...same, config: subject.config };
    } catch (error) {
      if (error instanceof LabError) return undefined;
      throw error;
    }
  }

  async #cell(subject: Subject, target: Target): Promise<Check[]> {
    const { backend, scope, path, progress, signal } = this.#options;
    const [testCase] = ladderCases(subject, [target], {
      backend: withHostPaths(backend, subject.hostPaths),
      scope,
      path,
    });
    if (!testCase) return [];
    await testCase.prepare?.(progress, signal);
    const { checks } = await this.#options.runCell(testCase);
    signal.throwIfAborted();
    this.runs++;
    return checks.filter(({ id, cause }) => id !== 'lint' && id !== 'expected-failure' && cause !== 'set-aside');
  }
}

function narrowed(subject: Subject, only: Trial['only']): Subject {
  if (!only) return subject;
  const builds = Object.entries(subject.builds ?? {}).map(([id, build]) => [
    id,
    { ...build, parts: build.parts.filter(only) },
  ]);
  return { ...subject, parts: subject.parts.filter(only), builds: Object.fromEntries(builds) };
}
