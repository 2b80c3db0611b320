import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { CONFIG_FILES, readConfig } from '../capability/config.ts';
import { resolveSubject } from '../capability/fixtures.ts';
import { loadSubjects } from '../capability/load.ts';
import { readSubjects } from '../capability/read.ts';
import { secretsIn } from '../capability/secrets.ts';
import type { Subject } from '../capability/subject.ts';
import { LabError } from '../contract/errors.ts';
import type { Progress } from '../contract/events.ts';
import { type PreparedSubject, prepareSubject } from '../lab/install/prepare.ts';
import type { Backend } from '../sandbox/backend.ts';
import { findUp } from '../util/paths.ts';
import type { Contents } from './needs.ts';

const MARKS = [
  ...CONFIG_FILES,
  ...['SKILL.md', 'skills', '.mcp.json', 'mcp.json', 'hooks/hooks.json', 'capability.yaml', 'plugin.json'],
  ...['.claude-plugin', '.codex-plugin', 'gemini-extension.json', 'qwen-extension.json', 'package.json'],
];

/** The nearest folder above a test that looks like the root of something, or else the current one. */
export function subjectOf(testFile: string): string {
  return findUp(dirname(testFile), (dir) => MARKS.some((mark) => existsSync(join(dir, mark)))) ?? '.';
}

interface SubjectSummary {
  contents: Contents[];
  secrets: string[];
}

/** Reads and prepares each subject once, however many cells use it. */
export class Subjects {
  readonly #backend: Backend;
  readonly #cache = new Map<string, Promise<PreparedSubject>>();
  readonly #summaries = new Map<string, SubjectSummary>();

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  contentsOf(path: string): Contents[] {
    return this.#read(path).contents;
  }

  secretsOf(path: string): string[] {
    return this.#read(path).secrets;
  }

  #read(path: string): SubjectSummary {
    if (!this.#summaries.has(path)) {
      const { whole, subjects } = readSubjects(path, { pluginsOnly: true, forTests: true });
      const contents = subjects.map(({ manifests, parts }) => ({ manifests, parts }));
      const secrets = secretsIn({ ...whole, parts: subjects.flatMap(({ parts }) => parts) });
      this.#summaries.set(path, { contents, secrets });
    }
    return this.#summaries.get(path) as SubjectSummary;
  }

  /** A capability, to be installed. With `plain`, any folder, to be copied. */
  get(
    path: string,
    options: { plugin?: string | undefined; plain?: boolean; progress?: Progress; signal?: AbortSignal } = {},
  ): Promise<PreparedSubject> {
    const { plugin, plain = false, progress = () => {}, signal } = options;
    const found = resolveSubject(path);
    const key = JSON.stringify([realpathSync(resolve(found)), plugin, plain]);
    const prepare = async () => {
      const subject = await (plain ? this.#folder(found) : this.#capability(found, plugin));
      const prepared = await prepareSubject(subject, this.#backend, progress, signal);
      if (prepared.failure) throw prepared.failure;
      // The tests of a subject's other parts may not need its server.
      const problem = prepared.unreleased?.length === subject.parts.length && prepared.unreleased[0];
      if (problem) throw new LabError(problem.message, problem.hint);
      return prepared;
    };
    const prepared = this.#cache.get(key) ?? prepare();
    this.#cache.set(key, prepared);
    return prepared;
  }

  async #folder(path: string): Promise<Subject> {
    const { whole } = readSubjects(path, { forTests: true });
    return { ...whole, config: await readConfig(whole.root) };
  }

  async #capability(path: string, plugin: string | undefined): Promise<Subject> {
    const [subject, ...others] = await loadSubjects(path, { plugin, pluginsOnly: true, forTests: true });
    if (subject && others.length === 0) return subject;
    throw new LabError(`${path} is a marketplace of several plugins.`, "Make one plugin's folder the subject.");
  }
}
