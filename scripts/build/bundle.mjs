import { chmodSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

const COMMAND = 'dist/src/cli/main.js';
/** Libraries of many small files that most commands load. All others stay in node_modules. */
const INLINED = ['commander', 'diff', 'execa', 'jsonc-parser', 'p-limit', 'picocolors', 'smol-toml', 'yaml', 'zod'];

/** To `import` one of Node's own modules loads all that it exports lazily. For node:http, that is a whole HTTP client. */
const lazyBuiltins = {
  name: 'lazy-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

/** One script that any Node can run with `-e`. */
export function bundleWorker() {
  const options = { bundle: true, minify: true, platform: 'node', target: 'node18' };
  return build({ ...options, entryPoints: ['src/worker/main.ts'], outfile: 'dist/worker.cjs' });
}

/** Replaces the compiled command by a bundle: Node takes longer to find and link many modules than to run them. */
export async function bundleCommand() {
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const { metafile } = await build({
    entryPoints: [COMMAND],
    // The chunks lie as deep as the modules that they replace, so paths relative to `import.meta.url` hold.
    outdir: 'dist/src/cli',
    chunkNames: '../bundle/[name]-[hash]',
    allowOverwrite: true,
    bundle: true,
    splitting: true,
    format: 'esm',
    platform: 'node',
    target: 'node20.19',
    mainFields: ['module', 'main'],
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
    plugins: [lazyBuiltins],
    // The command and the library share one LabError.
    external: ['./dist/src/contract/errors.js', ...Object.keys(dependencies).filter((it) => !INLINED.includes(it))],
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
  });
  chmodSync(COMMAND, 0o755);
  const folders = Object.keys(metafile.inputs).flatMap((path) => /.*node_modules\/(?:@.+?\/)?[^/]+/.exec(path) ?? []);
  writeFileSync('dist/src/bundle/LICENSES.txt', [...new Set(folders)].sort().map(licenceIn).join('\n\n'));
}

function licenceIn(folder) {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  const files = readdirSync(folder).filter((file) => /^licen[cs]e/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(`${folder}/${file}`, 'utf8'))].join(
    '\n\n',
  );
}
