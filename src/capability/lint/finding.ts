import type { Document, Path } from '../document.ts';
import type { BareSubject } from '../read.ts';
import type { PluginFormat } from '../subject.ts';
import type { Tree } from '../tree.ts';
import { type Quirk, RULES, type RuleId } from './rules.ts';

export interface LintFinding {
  rule: string;
  /** A part's id, or `file:<path>` for what belongs to no one part. */
  part: string;
  severity: 'fail' | 'warn';
  /** A sentence that can follow "Copilot dropped this skill." */
  message: string;
  fix: string;
  /** Relative to the subject's root. */
  file: string;
  line?: number;
  /** It is known to make some agent drop, cut or misread the part. */
  explains?: boolean;
  /** Set where that holds only in agents that have this quirk. */
  quirk?: Quirk | undefined;
  /** Set where it holds only for a plugin that is installed in one of these formats. */
  formats?: PluginFormat[];
}

export type LintFindings<Result = void> = Generator<LintFinding, Result>;

export interface LintScope {
  subject: BareSubject;
  tree: Tree;
  /** Each file is parsed once. */
  document(file: string): Document | undefined;
}

/** `at` is a line, or a path in the document. */
export type Flag = (rule: RuleId, at: number | Path, message: string, fix: string) => LintFinding;

/** Makes the findings on one file. */
export function flagger({ file, lineOf }: Pick<Document, 'file' | 'lineOf'>, part = `file:${file}`): Flag {
  return (rule, at, message, fix) => {
    const [severity, effect] = RULES[rule];
    const line = typeof at === 'number' ? at : lineOf(...at);
    return {
      rule,
      part,
      severity,
      message,
      fix,
      file,
      line,
      explains: effect !== 'advises',
      ...(effect === 'quirk' && { quirk: rule }),
    };
  };
}
