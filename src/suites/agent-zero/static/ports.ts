import type { Node } from 'web-tree-sitter';
import { isRecord } from '../../../util/json.ts';
import { MANIFEST } from '../plugin.ts';
import { lineOf, partsOf, stringOf } from '../python/parser.ts';
import type { PluginSource, StaticFinding, StaticRule } from './finding.ts';

const FLAG = String.raw`--(?:port|bind-port|listen|rtc\.tcp_port|rtc\.port_range_start)`;
/** The digits must not be the start of an address. */
const FLAG_WITH_PORT = new RegExp(String.raw`${FLAG}[= ](\d{2,5})(?!\.?\d)`, 'g');
const FLAG_ALONE = new RegExp(`^${FLAG}$`);

export const ports: StaticRule<PluginSource> = {
  id: 'ports',
  holds: 'Every port that the code opens is declared.',
  find(plugin) {
    const declared = declaredPorts(plugin);
    return plugin.source.matching(/^(helpers|api)\/.*\.py$/).flatMap((file) =>
      openedPorts(plugin.source.python(file).root)
        .filter(({ port }) => !declared.includes(port))
        .map(
          ({ port, node }): StaticFinding => ({
            status: 'fail',
            cause: 'ports.undeclared',
            file,
            line: lineOf(node),
            message: `Port ${port} is opened but not declared, so nobody knows to publish it.`,
            hint: `Add "- port: ${port}" under extra_ports in ${MANIFEST}.`,
          }),
        ),
    );
  },
};

function openedPorts(root: Node): { port: number; node: Node }[] {
  const inStrings = root.descendantsOfType('string').flatMap((node) => {
    const matches = [...(stringOf(node) ?? '').matchAll(FLAG_WITH_PORT)];
    const isDocstring = matches.length > 0 && node.parent?.type === 'expression_statement';
    return isDocstring ? [] : matches.map(([, port]) => ({ port: Number(port), node }));
  });
  const inLists = root.descendantsOfType(['list', 'tuple', 'argument_list']).flatMap((list) =>
    partsOf(list).flatMap((node, index, items) => {
      if (!FLAG_ALONE.test(stringOf(items[index - 1]) ?? '')) return [];
      const port = /^(?:str\()?(\d{2,5})\)?$/.exec(stringOf(node) ?? node.text)?.[1];
      return port ? [{ port: Number(port), node }] : [];
    }),
  );
  return [...inStrings, ...inLists];
}

/** The first of three places that names any. */
function declaredPorts({ manifest, files, source }: PluginSource): number[] {
  const { extra_ports: listed } = manifest.fields;
  const published = (path: string) =>
    [...(files.has(path) ? source.text(path) : '').matchAll(/(?<![\w-])-p +(\d{2,5})(?::(\d{2,5}))?/g)].flatMap(
      (match) => match.slice(1).filter(Boolean).map(Number),
    );
  const extra = (Array.isArray(listed) ? listed : []).map((entry) => Number(isRecord(entry) ? entry.port : entry));
  return [extra, published(MANIFEST), published('README.md')].find((found) => found.length > 0) ?? [];
}
