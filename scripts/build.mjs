// Compiles the source into dist/, then makes the parts that must start quickly.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { bundleCommand, bundleWorker } from './build/bundle.mjs';
import { compileMetaSchemas } from './build/meta-schemas.mjs';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
rmSync('dist', { recursive: true, force: true });
execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
await Promise.all([bundleWorker(), bundleCommand(), compileMetaSchemas()]);
