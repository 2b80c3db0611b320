import { withoutSecrets } from '../../util/redact.ts';
import { type Document, readDocument } from '../document.ts';
import type { BareSubject } from '../read.ts';
import { Tree } from '../tree.ts';
import { lintFiles, lintOtherFiles } from './files.ts';
import type { LintFinding, LintScope } from './finding.ts';
import { lintHooks } from './hooks.ts';
import { lintCommands, lintInstructions, lintSubagents } from './prompts.ts';
import { lintSecrets } from './secrets.ts';
import { lintServers } from './servers.ts';
import { lintSkills } from './skills.ts';

export type { LintFinding } from './finding.ts';

const MAX_TEXT = 600;
const LINTERS = [
  lintFiles,
  lintSkills,
  lintServers,
  lintHooks,
  lintCommands,
  lintSubagents,
  lintInstructions,
  lintSecrets,
];

/** What is wrong with a subject's files, found without running anything. */
export function lintSubject(subject: BareSubject): LintFinding[] {
  const tree = new Tree(subject.files);
  const documents = new Map<string, Document | undefined>();
  const scope: LintScope = {
    subject,
    tree,
    document(file) {
      if (!documents.has(file)) documents.set(file, readDocument(tree, file));
      return documents.get(file);
    },
  };
  const found = LINTERS.flatMap((lint) => [...lint(scope)]);
  return [...found, ...lintOtherFiles(subject, found)].map((finding) => ({
    ...finding,
    message: fitToShow(finding.message),
    fix: fitToShow(finding.fix),
  }));
}

function fitToShow(text: string): string {
  const safe = withoutSecrets(text);
  return safe.length > MAX_TEXT ? `${safe.slice(0, MAX_TEXT)}…` : safe;
}
