// Small repositories of servers, written where they are tested.
import { server } from './subjects.ts';

export const SHEBANG = '#!/usr/bin/env node\n';

/** The source of a server on stdio, as a program. */
export const program = (options = {}) => SHEBANG + server(options)['server.mjs'];

export const packageJson = (fields = {}) =>
  JSON.stringify({ name: 'tides-mcp', version: '1.0.0', mcpName: 'org.example/tides', bin: 'cli.mjs', ...fields });

export const registryJson = (listed = {}, fields = {}) =>
  JSON.stringify({
    name: 'org.example/tides',
    packages: [{ registryType: 'npm', identifier: 'tides-mcp', transport: { type: 'stdio' }, ...listed }],
    ...fields,
  });

export const bundleJson = (config = {}, fields = {}) =>
  JSON.stringify({
    manifest_version: '0.3',
    name: 'tides',
    server: {
      type: 'node',
      entry_point: 'cli.mjs',
      mcp_config: { command: 'node', args: ['${__dirname}/cli.mjs'], ...config },
    },
    ...fields,
  });

export const pyproject = ({ name = 'tides-mcp', entry = 'tides:main', dependencies = ['mcp>=1.2'] } = {}) =>
  `[project]\nname = "${name}"\nversion = "3.1.0"\ndependencies = ${JSON.stringify(dependencies)}\n[project.scripts]\n${name} = "${entry}"\n`;
