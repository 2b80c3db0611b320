// The import rules of docs/architecture.md. `npm run lint` holds them.

/** The folders of src/, from the bottom up. Each may import only those before it. */
const LAYERS = [
  ...['worker', 'contract', 'util', 'rpc', 'capability', 'install', 'model', 'sandbox'],
  ...['agents', 'mcp', 'lab', 'testing', 'suites', 'runner', 'report', 'cli'],
];

const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });
const folders = (names) => `^src/(${names.join('|')})/`;

export default {
  forbidden: [
    ...LAYERS.map((layer, index) =>
      rule(
        `layer-${layer}`,
        'A folder imports only the folders above it in docs/architecture.md.',
        { path: folders([layer]) },
        { path: '^(src|frameworks)/', pathNot: folders(LAYERS.slice(0, index + 1)) },
      ),
    ),
    rule(
      'unknown-folder',
      'Give a new folder its place in LAYERS.',
      { path: '^src/.*/', pathNot: folders(LAYERS) },
      {},
    ),
    rule(
      'suites-apart',
      'No suite imports another. Move what two need down.',
      { path: '^src/suites/([^/]+)/' },
      { path: '^src/suites/', pathNot: '^src/suites/$1/' },
    ),
    rule('no-circles', 'No files import each other in a circle, even for types.', {}, { circular: true }),
    rule('resolvable', 'An import that cannot be followed would escape these rules.', {}, { couldNotResolve: true }),
    rule(
      'runner-knows-no-suite',
      'The runner and the reports work on cases and events alone.',
      { path: folders(['runner', 'report']) },
      { path: '^src/', pathNot: folders(['contract', 'util', 'runner', 'report']) },
    ),
    rule(
      'processes-in-sandbox',
      'Only src/sandbox starts processes and containers.',
      { pathNot: folders(['sandbox']) },
      { path: 'node_modules/(dockerode|execa|testcontainers)/' },
    ),
    rule(
      'worker-stands-alone',
      "The worker uses only Node's built-in modules.",
      { path: folders(['worker']) },
      { pathNot: folders(['worker']), dependencyTypesNot: ['core'] },
    ),
    rule(
      'no-io',
      'Drivers and the reading of evidence do no I/O, so that recordings can test them.',
      { path: '^(frameworks|src/lab/evidence)/.*\\.ts$' },
      { path: '^(node:)?(fs|net|http|child_process)\\b|^src/sandbox/' },
    ),
  ],
  options: {
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
