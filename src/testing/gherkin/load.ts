import { Console } from 'node:console';
import { readFileSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { compileFunction, constants } from 'node:vm';
import { type TransformFailure, transformSync } from 'esbuild';
import { LabError, messageOf } from '../../contract/errors.ts';

const ENDINGS = ['', '.ts', '.mts', '.js', '.mjs', '/index.ts', '/index.js'];

/** Answers an import with an object of the caller's, or with undefined to leave it to the disk. */
export type Provide = (specifier: string) => object | undefined;

/**
 * Runs step files, in TypeScript or JavaScript, in this process. Node's own loader will not do: it runs a file once a
 * process, and cannot hand it the `Given` of one particular registry, or a module that is not installed.
 */
export function loadStepFiles(files: string[], provide: Provide): void {
  const modules = new Map<string, { exports: unknown }>();
  // Under --json, stdout is the report's alone.
  const console = new Console(process.stderr);
  const load = (file: string): unknown => {
    const known = modules.get(file);
    if (known) return known.exports;
    const module = { exports: {} };
    modules.set(file, module);
    const require = (specifier: string) => {
      const provided = provide(specifier);
      if (provided) return provided;
      const source = specifier.startsWith('.') && sourceFile(resolve(dirname(file), specifier));
      return source ? load(source) : createRequire(file)(specifier);
    };
    const meta = { url: pathToFileURL(file).href, filename: file, dirname: dirname(file) };
    const scope = {
      module,
      exports: module.exports,
      require,
      __filename: file,
      __dirname: meta.dirname,
      __meta: meta,
      console,
    };
    try {
      // The block lets a module declare its own `require` or `__dirname`.
      compileFunction(`'use strict';{${compile(file)}\n}`, Object.keys(scope), {
        filename: file,
        importModuleDynamically: constants.USE_MAIN_CONTEXT_DEFAULT_LOADER,
      })(...Object.values(scope));
    } catch (error) {
      throw loadError(file, error);
    }
    return module.exports;
  };
  for (const file of files) load(resolve(file));
}

function sourceFile(path: string): string | undefined {
  return [...ENDINGS.map((ending) => path + ending), path.replace(/js$/, 'ts')].find(
    (file) => /\.[cm]?[jt]s$/.test(file) && statSync(file, { throwIfNoEntry: false })?.isFile(),
  );
}

function compile(file: string): string {
  const options = { loader: 'ts', format: 'cjs', target: 'node20', define: { 'import.meta': '__meta' } } as const;
  return transformSync(readFileSync(file, 'utf8'), options).code;
}

function loadError(file: string, error: unknown): LabError {
  if (error instanceof LabError) return error;
  const syntax = (error as Partial<TransformFailure> | undefined)?.errors?.[0];
  const place = relative('.', file) + (syntax?.location ? `:${syntax.location.line}` : '');
  const cause = syntax?.text ?? messageOf(error).replace(/\nRequire stack:.*/s, '');
  return new LabError(`${place}: ${cause}`, 'Mend the step file, or install what it imports.');
}
