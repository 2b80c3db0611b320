import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allFrameworks, type Framework } from '../../src/agents/registry.ts';
import { loadDriver } from '../../src/agents/target.ts';
import type { Places } from '../../src/install/client-schema.ts';
import { packageRoot } from '../../src/util/package.ts';

const PAGE = 'docs/clients.md';
const MARKER = '<!-- The rest is made from frameworks/ by `npm run generate`. -->';
const SYSTEMS: Record<string, string> = { linux: 'Linux', darwin: 'macOS', win32: 'Windows' };

const code = (text: string) => `\`${text}\``;

function place(value: Places['user']): string {
  if (typeof value !== 'object') return value ? code(value) : '';
  return Object.entries(value)
    .map(([system, path]) => `${SYSTEMS[system]}: ${code(path)}`)
    .join('<br>');
}

const PLACE_COLUMNS = ['User', 'Project', 'Also reads'];
const placeCells = ({ user, project, also = [] }: Places) => [place(user), place(project), also.map(place).join(', ')];

/** `cells` gives nothing for a framework that has no row. */
function table(
  title: string,
  columns: string[],
  frameworks: Framework[],
  cells: (it: Framework) => string[] | undefined,
) {
  const rows = frameworks.flatMap((it) => (cells(it) ? [[code(it.id), ...(cells(it) ?? [])]] : []));
  const lines = [['Id', ...columns], ['Id', ...columns].map(() => '---'), ...rows];
  return `## ${title}\n\n${lines.map((line) => `| ${line.join(' | ')} |`).join('\n')}\n`;
}

export default async () => {
  const all = await allFrameworks();
  const tools = [...new Set(all.flatMap(({ ids }) => Object.keys(ids)))].sort();
  const drivers = new Map(
    await Promise.all(all.flatMap((it) => (it.real ? loadDriver(it).then((driver) => [it, driver] as const) : []))),
  );
  const endings = (folders: Framework['commands']) =>
    folders && [...placeCells(folders), (folders.endings ?? ['.md']).map(code).join(', ')];
  const example = { name: 'NAME', command: 'PROGRAM', args: [], env: {} };
  const tables = [
    table('Names', ['Name', 'Kind', 'Aliases', ...tools.map((tool) => `In ${code(tool)}`)], all, (it) => [
      it.name,
      it.real ? 'real' : 'config-only',
      it.aliases.map(code).join(', '),
      ...tools.map((tool) => place(it.ids[tool])),
    ]),
    table('MCP servers', [...PLACE_COLUMNS, 'Format', 'Key', 'A local entry'], all, ({ mcp }) => {
      if (!mcp) return undefined;
      const fields = Object.entries(mcp.stdio).map(([key, value]) =>
        code(/^\{/.test(`${value}`) ? key : `${key}: ${value}`),
      );
      const key = mcp.key.map(code).join(' > ') + (mcp.list ? ' (a list)' : '');
      return [...placeCells(mcp), mcp.format.toUpperCase(), key, fields.join(', ')];
    }),
    table('Skills', PLACE_COLUMNS, all, ({ skills }) => skills && placeCells(skills)),
    table(
      'Hooks',
      PLACE_COLUMNS,
      all,
      ({ hooks, scripts }) => (hooks ?? scripts) && placeCells(hooks ?? scripts ?? {}),
    ),
    table('Commands', [...PLACE_COLUMNS, 'Endings'], all, ({ commands }) => endings(commands)),
    table('Subagents', [...PLACE_COLUMNS, 'Endings'], all, ({ subagents }) => endings(subagents)),
    table(
      'Plugins',
      [...PLACE_COLUMNS, 'Key'],
      all,
      ({ plugins }) => plugins && [...placeCells(plugins), place(plugins.key?.join('.'))],
    ),
    table('Settings and instructions', ['User', 'Project'], all, ({ mcp, settings = [], instructions }) => {
      const files = [...(mcp?.shared ? [mcp] : []), ...settings, ...(instructions ? [instructions] : [])];
      const inScope = (scope: 'user' | 'project') =>
        [...new Set(files.flatMap((it) => place(it[scope]) || []))].join('<br>');
      return files.length > 0 ? [inScope('user'), inScope('project')] : undefined;
    }),
    table('Commands that write a server', ['Command', 'Scopes'], all, (it) => {
      const commands = drivers.get(it)?.serverCommands;
      return commands && [code(commands.add(example, 'user').join(' ')), commands.scopes.join(', ')];
    }),
    table('Sources', ['Sources', 'Not confirmed by the vendor'], all, (it) => [
      it.sources.join('<br>'),
      it.unconfirmed ?? '',
    ]),
  ];
  const [prose] = readFileSync(join(packageRoot, PAGE), 'utf8').split(MARKER);
  return { [PAGE]: `${prose}${MARKER}\n\n${tables.join('\n')}` };
};
