/** What a server says, changed on its way to the agent. The server's source stays as it is, so none of these is a patch. */
import { lineWith, type Suspect, setting, type Variation } from '../variation.ts';
import { entryOf } from './config.ts';
import { scriptsIn } from './output.ts';

/** The rare ones first. */
const KEYWORDS = [
  ...[
    '$ref',
    '$defs',
    'oneOf',
    'anyOf',
    'allOf',
    'not',
    'if',
    'patternProperties',
    'propertyNames',
    'prefixItems',
    'const',
  ],
  ...[
    'exclusiveMinimum',
    'exclusiveMaximum',
    'format',
    'pattern',
    'default',
    '$schema',
    'additionalProperties',
    'enum',
    'items',
  ],
  ...['outputSchema', 'annotations', '_meta'],
];
const DISCOVER = 'server/discover';

/** Stands between the agent and the server. Its first argument is a request to refuse, or a key to drop from the list of tools. */
const BETWEEN = `
const [word, program, ...args] = process.argv.slice(1);
const server = require('child_process').spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] });
const eachLine = (input, take) => require('readline').createInterface({ input }).on('line', (line) => {
  let message; try { message = JSON.parse(line); } catch {}
  take(line, message ?? {});
});
server.on('exit', (code) => process.exit(code ?? 1));
eachLine(process.stdin, (line, { id, method }) => method === word
  ? console.log(JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32601, message: 'Method not found' } }))
  : server.stdin.write(line + '\\n')).on('close', () => server.stdin.end());
eachLine(server.stdout, (line, message) =>
  console.log(message.result?.tools ? JSON.stringify(message, (key, value) => key === word ? undefined : value) : line));
`.replace(/\n\s*/g, ' ');

export function* varyWire(suspect: Suspect): Generator<Variation> {
  const { part, tree, check } = suspect;
  const entry = entryOf(suspect);
  if (part.kind !== 'server' || typeof entry?.fields.command !== 'string') return;
  const { document, at } = entry;
  const scripts = scriptsIn(suspect).map((file) => ({ file, text: tree.text(file) }));
  const vary = (word: string, cause: string, change: string): Variation[] => {
    const isKey = new RegExp(`(?<![\\w$])${word.replace('$', '\\$')}\\\\?["']?\\s*[:)=]`);
    const source = scripts.find(({ text }) => isKey.test(text) || text.includes(`'${word}'`));
    const isNamed =
      source || [check.message, ...check.evidence.map(({ text }) => text)].some((text) => text.includes(word));
    const place = source
      ? { file: source.file, line: lineWith(source.text, isKey.exec(source.text)?.[0] ?? word) ?? 1 }
      : { file: document.file, line: document.lineOf(...at) };
    const args = ['-e', BETWEEN, word, part.command, ...part.args];
    const apply = setting(document.file, [[...at, 'command'], 'node'], [[...at, 'args'], args]);
    return isNamed ? [{ cause, change, ...place, keepsMeaning: false, apply }] : [];
  };
  const cause = `that it takes up \`${DISCOVER}\`: the agent stops waiting for that answer, and sends \`initialize\`, which it then refuses`;
  const refusing = vary(
    DISCOVER,
    hasRefusedHandshake(suspect) ? cause : `its answer to \`${DISCOVER}\``,
    'refusing that request at once',
  );
  if (check.part === part.id) yield* refusing;
  for (const key of KEYWORDS) yield* vary(key, `\`${key}\` in its list of tools`, 'leaving it out');
}

function hasRefusedHandshake({ check }: Suspect): boolean {
  return [check.message, ...check.evidence.map(({ text }) => text)].some((text) => /initiali[sz]e/.test(text));
}
