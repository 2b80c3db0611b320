import { join, relative, resolve, sep } from 'node:path';
import { type LintFinding, lintSubject } from '../../capability/lint/index.ts';
import { isEmpty } from '../../capability/nothing.ts';
import type { BareSubject, Reading } from '../../capability/read.ts';
import { secretsIn } from '../../capability/secrets.ts';
import type { Case } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import { verdicts } from '../../util/checks.ts';
import { displayPath } from '../../util/paths.ts';
import { asOperand, flagsOf } from '../../util/text.ts';

export interface LintOptions {
  plugin?: string | undefined;
  /** Warnings fail. */
  strict?: boolean | undefined;
  /** Rules to leave out. */
  ignore?: string[] | undefined;
  /** Paths to leave out. */
  exclude?: string[] | undefined;
}

/** One case for each subject that was read, or none if there is nothing to say. `named` is what the user typed. */
export function lintCases(
  named: string,
  { subjects, whole }: Reading,
  options: LintOptions,
  ignore = options.ignore,
): Case[] {
  // A marketplace's own files are linted too. Its plugins may share files, and a fault in one is told once.
  const coversRoot = options.plugin !== undefined || subjects.some(({ root }) => root === whole.root);
  const told = new Set<string>();
  const linted = [...subjects, ...(coversRoot ? [] : [whole])].map((subject) => {
    const key = ({ file, line, rule, message }: LintFinding) =>
      [resolve(subject.root, file), line, rule, message].join('\0');
    const findings = withBuilds(subject).filter((finding) => told.size < told.add(key(finding)).size);
    return { subject, findings };
  });
  if (isEmpty(subjects) && told.size === 0) return [];

  return linted.map(({ subject, findings }) => ({
    id: `lint/${named}${linted.length > 1 ? `/${subject.name}` : ''}`,
    suite: 'lint',
    subject: subject.name,
    framework: null,
    secrets: secretsIn(subject),
    rerun: ['lint', asOperand(named), ...rerunFlags(subjects.length > 1 ? subject.plugin : options.plugin, options)],
    async run(cell) {
      cell.facts.notes.push(...subject.notes);
      for (const check of checksOf(subject, findings, { ...options, ignore })) cell.check(check);
    },
  }));
}

/** The findings on a subject and on its builds, with every file named from the subject's root. */
function withBuilds(subject: BareSubject): LintFinding[] {
  const ofBuilds = Object.values(subject.builds ?? {}).flatMap((build) =>
    lintSubject({ ...build, name: subject.name }).map((finding) => ({
      ...finding,
      file: relative(subject.root, join(build.root, finding.file)).replaceAll(sep, '/'),
    })),
  );
  const isTold = ({ part, file }: LintFinding) => part.startsWith('file:') && ofBuilds.some((it) => it.file === file);
  return [...lintSubject(subject).filter((finding) => !isTold(finding)), ...ofBuilds];
}

function rerunFlags(plugin: string | undefined, { strict, exclude, ignore = [] }: LintOptions): string[] {
  return flagsOf({ plugin, strict, exclude, ignore: ignore.join() || undefined });
}

function checksOf(subject: BareSubject, all: LintFinding[], { strict, ignore = [] }: LintOptions): Check[] {
  const findings = all.filter(({ rule }) => !ignore.includes(rule));
  const locate = (file: string, line?: number) => ({
    file: displayPath(join(subject.root, file)),
    ...(line && { line }),
  });
  const faulty = new Set(findings.map(({ part }) => part));
  const checks = [
    ...findings.map(({ rule, part, severity, message, fix, file, line }) =>
      verdicts(rule, part, locate(file, line))[strict ? 'fail' : severity](message, { hint: fix }),
    ),
    ...subject.parts
      .filter(({ id }) => !faulty.has(id))
      .map(({ id, file, line }) => verdicts('lint', id, locate(file, line)).pass('No rule is broken.')),
    ...subject.untested.map(({ id, reason }) => verdicts('lint', id).skip(reason)),
  ];
  return checks.length ? checks : [verdicts('lint', 'cell').pass('No rule is broken.')];
}
