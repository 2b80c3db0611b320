import { lineOf } from '../python/parser.ts';
import { syntaxFault } from '../python/syntax.ts';
import type { PluginSource, StaticFinding, StaticRule } from './finding.ts';
import { PYTHON_LIMIT } from './source.ts';

/** In the order in which the host looks. */
const THUMBNAILS = ['png', 'jpg', 'jpeg', 'gif', 'webp'].map((suffix) => `webui/thumbnail.${suffix}`);
const THUMBNAIL_LIMIT = 51_200;

export const syntax: StaticRule<PluginSource> = {
  id: 'syntax',
  holds: 'Every Python file parses.',
  find: ({ source }) =>
    source.modules().flatMap(([file, { root }]): StaticFinding[] => {
      if (source.text(file).length > PYTHON_LIMIT) {
        const message = `The file is larger than ${PYTHON_LIMIT / 2 ** 20} MB, and was not examined.`;
        return [{ status: 'error', cause: 'syntax.too_large', file, line: 1, message, hint: 'Move its data out.' }];
      }
      const fault = source.text(file).includes('\0') ? { line: 1, reason: 'it is not UTF-8' } : syntaxFault(root);
      if (!fault) return [];
      const message = `Python cannot load this file: ${fault.reason}.`;
      const hint = 'Mend it first: other findings in this file may follow from it.';
      return [{ status: 'fail', cause: 'syntax.error', file, line: fault.line, message, hint }];
    }),
};

export const dynamicCode: StaticRule<PluginSource> = {
  id: 'dynamic-code',
  holds: "The plugin calls neither of Python's eval() and exec().",
  find: ({ source }) =>
    source
      .modules()
      .filter(([file]) => !/(^|\/)(tests?\/|test_|conftest\.py$)|_test\.py$/.test(file))
      .flatMap(([file, { calls }]) =>
        calls
          .filter(({ callee, scope }) => /^(eval|exec)$/.test(String(callee)) && !scope.lookUp(String(callee)))
          .map(
            ({ callee, node }): StaticFinding => ({
              status: 'warn',
              cause: 'security.eval_or_exec',
              file,
              line: lineOf(node),
              message: `${callee}() runs text as code, inside the host's process.`,
              hint: 'To read data, use json.loads or ast.literal_eval.',
            }),
          ),
      ),
};

export const structure: StaticRule<PluginSource> = {
  id: 'structure',
  holds: 'The plugin ships no compiled Python.',
  find: ({ source }) =>
    [...new Set(source.paths.flatMap((path) => /^(.*?\/)??__pycache__(?=\/)/.exec(path)?.[0] ?? []))].map((file) => ({
      status: 'warn',
      cause: 'structure.pycache',
      file,
      line: 1,
      message: 'Compiled Python would be shipped with the plugin.',
      hint: 'Delete the folder before you pack the plugin.',
    })),
};

export const thumbnail: StaticRule<PluginSource> = {
  id: 'thumbnail',
  holds: 'The thumbnail is a small image of the format that its name says.',
  find({ files }) {
    const file = THUMBNAILS.find((path) => files.has(path)) ?? 'webui/thumbnail.png';
    const finding = (
      status: StaticFinding['status'],
      cause: string,
      message: string,
      hint: string,
    ): StaticFinding[] => [{ status, cause: `thumbnail.${cause}`, file, line: 1, message, hint }];
    const bytes = files.get(file);
    if (!bytes) {
      const hint = `Add one of ${THUMBNAILS.join(', ')}.`;
      return finding('warn', 'missing', "There is no thumbnail, so the plugin's card has no picture.", hint);
    }
    const format = formatOf(bytes);
    if (!file.replace('.jpeg', '.jpg').endsWith(`.${format}`)) {
      const found = format ? `a ${format} image` : bytes.length > 0 ? 'no image' : 'empty';
      return finding('fail', 'format', `The thumbnail is ${found}.`, 'Save it in the format that its name says.');
    }
    if (bytes.length <= THUMBNAIL_LIMIT) return [];
    const message = `The thumbnail has ${bytes.length} bytes, more than ${THUMBNAIL_LIMIT}.`;
    return finding('fail', 'too_large', message, 'Scale it down: the plugin list loads every thumbnail.');
  },
};

function formatOf(bytes: Buffer): string | undefined {
  const head = bytes.toString('latin1', 0, 12);
  if (head.startsWith('\x89PNG\r\n\x1a\n')) return 'png';
  if (head.startsWith('\xff\xd8\xff')) return 'jpg';
  if (/^GIF8[79]a/.test(head)) return 'gif';
  return head.startsWith('RIFF') && head.endsWith('WEBP') ? 'webp' : undefined;
}
