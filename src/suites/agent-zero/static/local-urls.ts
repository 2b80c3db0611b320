import type { Node } from 'web-tree-sitter';
import { lineOf, partsOf, stringOf } from '../python/parser.ts';
import type { PluginSource, StaticFinding, StaticRule } from './finding.ts';

/** As an address, not as a word in a sentence. */
const LOCAL = /(?:^|\/\/|@|\s(?=[\w.]+:\d))(127\.0\.0\.1|localhost|0\.0\.0\.0|host\.docker\.internal)(?=$|[:/{?"'])/;
const ADDRESS_NAME = /(^|_)(base)?(url|uri|endpoint)s?($|_)|[a-z](Url|Uri|Endpoint)/;
/** Keys that by convention hold an address for use inside the container. */
const INTERNAL_KEYS = new Set(['internal_url', 'livekit_url', 'upstream_url', 'probe_url', 'host', 'hostname']);

export const localUrls: StaticRule<PluginSource> = {
  id: 'local-urls',
  holds: 'No API handler answers with an address that works only inside the container.',
  find: ({ source }) =>
    source.matching(/^api\/.*\.py$/).flatMap((file) =>
      source
        .python(file)
        .functions.filter(({ name, parent }) =>
          parent.kind === 'class' ? name === 'process' : parent.kind === 'module' && /^build_\w*response$/.test(name),
        )
        .flatMap(({ node }) => leaksOf(node, file)),
    ),
};

function leaksOf(handler: Node, file: string): StaticFinding[] {
  const assigned = new Map<string, Node[]>();
  for (const node of handler.descendantsOfType('assignment')) {
    const [name, value] = [node.childForFieldName('left')?.text ?? '', node.childForFieldName('right')];
    if (value && !assigned.get(name)?.push(value)) assigned.set(name, [value]);
  }
  const valuesOf = (node: Node) => (node.type === 'identifier' ? (assigned.get(node.text) ?? []) : [node]);
  const parameters = partsOf(handler.childForFieldName('parameters')).map(
    (node) => (node.firstNamedChild ?? node).text,
  );
  const returned = new Set(handler.descendantsOfType('return_statement').flatMap(partsOf).flatMap(valuesOf));

  return [...returned]
    .flatMap((node) => (node.type === 'dictionary' ? node.descendantsOfType('pair') : []))
    .flatMap((pair): StaticFinding[] => {
      const key = stringOf(pair.childForFieldName('key')) ?? '';
      const value = pair.childForFieldName('value');
      if (!value || INTERNAL_KEYS.has(key)) return [];
      const address = valuesOf(value).flatMap((node) => LOCAL.exec(stringOf(node) ?? '')?.[1] ?? [])[0];
      const isPassedOn = parameters.includes(value.text) && ADDRESS_NAME.test(value.text) && !assigned.has(value.text);
      if (!address && !isPassedOn) return [];
      return [
        {
          status: 'fail',
          cause: address ? 'local_urls.literal' : 'local_urls.parameter',
          file,
          line: lineOf(value),
          message: address
            ? `"${key}" sends ${address} to the browser, where it does not mean the container.`
            : `"${key}" sends the server's own ${value.text} to the browser unchanged.`,
          hint: "Send a path, or build the address from the request's host. Name the key internal_url if it is meant so.",
        },
      ];
    });
}
