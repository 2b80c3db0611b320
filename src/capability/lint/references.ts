import { unescape as unescapeUrl } from 'node:querystring';
import { didYouMean } from '../../util/spelling.ts';
import type { Markdown } from '../markdown.ts';
import type { Skill } from '../subject.ts';
import { below, inside, parentOf, type Tree } from '../tree.ts';
import type { Flag, LintFindings } from './finding.ts';

const MAX_REFERENCES = 500;
const LINK = /\]\((?:<([^<>]{1,300})>|([^\s()<>]{1,300}))(?: "[^"]{0,300}")?\)/g;
const MENTION =
  /(?<![\w/.-])(?:\.\/|\$\{CLAUDE_SKILL_DIR\}\/|\{baseDir\}\/)?((?:scripts|references|assets)\/[\w./-]{1,200}\.\w{1,5})(?![\w*{<-])/g;
/** A link to a file, as opposed to an address, an anchor or a stand-in such as `(url)` or `({path})`. */
const FILE_LIKE = /^(?![a-z][\w+.-]*:|[/~#]|www\.)[^{}$*[\]]*(\.\w+|\/)$/i;

interface Reference {
  path: string;
  line: number;
  /** A Markdown link, not just a path in the text. */
  linked: boolean;
}

export function* lintReferences(
  tree: Tree,
  { dir }: Skill,
  markdown: Pick<Markdown, 'body' | 'bodyLine'>,
  flag: Flag,
): LintFindings {
  for (const { path, line, linked } of referencesIn(markdown)) {
    const target = inside(dir, path);
    if (target === undefined) {
      const message = `It links to ${path}, which is outside the subject and is not installed with it.`;
      yield flag('reference-doubtful', line, message, "Copy the file into the skill's folder.");
    } else if (!tree.get(target)) {
      const siblings = tree.list(parentOf(target)).map((each) => each.slice(dir ? dir.length + 1 : 0));
      const fix = `${didYouMean(below(path), siblings)}Add the file, or correct the path.`;
      if (linked) yield flag('reference-missing', line, `It links to ${path}, which does not exist.`, fix);
      // A skill that has no such folder is speaking of the user's project.
      else if (tree.isDir(below(dir, path.split('/')[0] ?? '')) && !tree.get(path)) {
        yield flag('reference-doubtful', line, `It mentions ${path}, which does not exist.`, fix);
      }
    }
  }
}

/** Each path once. A link inside code is an example, so it does not count. */
function referencesIn({ body, bodyLine }: Pick<Markdown, 'body' | 'bodyLine'>): Reference[] {
  const found = new Map<string, Reference>();
  let fence: string | undefined;
  body.split('\n').forEach((text, index) => {
    const add = (path: string, linked: boolean) => {
      if (found.size >= MAX_REFERENCES || found.get(below(path))?.linked) return;
      if (linked || !found.has(below(path))) found.set(below(path), { path, line: bodyLine + index, linked });
    };
    const [, marks, info] = /^\s*(`{3,}|~{3,})(.*)/.exec(text) ?? [];
    if (marks && !fence) fence = marks;
    else if (fence && marks?.startsWith(fence) && !info?.trim()) fence = undefined;
    for (const [, bracketed, plain] of fence ? [] : text.replace(/`[^`]*`/g, '').matchAll(LINK)) {
      const path = unescapeUrl((bracketed ?? plain ?? '').split(/[#?]/)[0] ?? '');
      if (FILE_LIKE.test(path)) add(path, true);
    }
    if (/example|e\.g\.|such as/i.test(text)) return;
    for (const [, path = ''] of text.matchAll(MENTION)) add(path, false);
  });
  return [...found.values()];
}
