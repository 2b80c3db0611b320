/** How a file was saved: its encoding, its line ends, its name, its mode, and whether it is a link. */

import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { hasByteOrderMark } from '../../../../capability/lint/frontmatter.ts';
import type { Tree } from '../../../../capability/tree.ts';
import { bytesOf } from '../../../../util/content.ts';
import { type Files, lineWith, put, rewriting, type Variation } from '../variation.ts';

const UTF16_MARKS: Record<string, string> = { fffe: 'utf-16le', feff: 'utf-16be' };

/** `path` may be a link. */
export function* varyBytes(tree: Tree, path: string): Generator<Variation> {
  const entry = tree.get(path);
  if (entry?.type !== 'file') return;
  const { path: file, mode = 0o644 } = entry;
  const data = bytesOf(entry.data);
  const text = data.toString();
  const repair = (cause: string, change: string, apply: Variation['apply'], at = file): Variation => ({
    ...{ cause, change, apply },
    ...{ file: at, line: 1, keepsMeaning: true },
  });

  if (hasByteOrderMark(data))
    yield repair(
      'the byte-order mark at the start of the file',
      'removing it',
      rewriting(file, (it) => it.replace(/^\ufeff/, '')),
    );
  const saving = (encoding: string) => (files: Files) => put(files, file, new TextDecoder(encoding).decode(data));
  const utf16 = UTF16_MARKS[data.toString('hex', 0, 2)];
  if (utf16) yield repair('that the file is UTF-16', 'saving it as UTF-8', saving(utf16));
  else if (!isUtf8(data)) {
    // Which encoding the author used is a guess.
    const guess = repair('a byte that is not UTF-8', 'saving the file as UTF-8', saving('windows-1252'));
    yield { ...guess, line: lineWith(text, '\ufffd') ?? 1, keepsMeaning: false };
  }
  if (/^\s+---/.test(text.replace(/^\ufeff/, '')))
    yield repair(
      'the blank space before the frontmatter',
      'removing it',
      rewriting(file, (it) => it.replace(/^\s+/, '')),
    );
  if (text.includes('\r\n'))
    yield repair(
      'the CRLF line ends',
      'saving it with LF',
      rewriting(file, (it) => it.replaceAll('\r\n', '\n')),
    );
  if (text.startsWith('#!') && !(mode & 0o100)) {
    yield repair('that the file is not executable', 'making it so', (files) => {
      const now = files.get(file);
      if (now?.type === 'file') files.set(file, { ...now, mode: mode | 0o111 });
    });
  }
  if (tree.isLink(path)) {
    const link = posix.join(tree.get(posix.dirname(path).replace(/^\.$/, ''))?.path ?? '', posix.basename(path));
    const copying = (files: Files) => {
      const now = files.get(file);
      if (now?.type === 'file') put(files, link, now.data, now.mode);
    };
    yield repair('that the file is a symbolic link', 'making it a copy', copying, link);
  }
  if (/(^|\/)skill\.md$/i.test(file) && !file.endsWith('SKILL.md')) {
    const named = file.replace(/skill\.md$/i, 'SKILL.md');
    yield repair("the letter case of the file's name", 'naming it SKILL.md', (files) => {
      const now = files.get(file);
      files.delete(file);
      if (now) files.set(named, { ...now, path: named });
    });
  }
}
