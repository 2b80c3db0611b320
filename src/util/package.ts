import { createRequire } from 'node:module';
import { dirname } from 'node:path';

const require = createRequire(import.meta.url);

/** The folder that holds `frameworks/`, `fixtures/` and `dist/`, in a checkout and in an installed package. */
export const packageRoot: string = dirname(require.resolve('crosslab/package.json'));
export const version: string = require('crosslab/package.json').version;
