import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { Ajv, CodeOptions, ErrorObject, ValidateFunction } from 'ajv';
import { packageRoot } from '../../util/package.ts';
import type { Schema } from './schema-walk.ts';

const require = createRequire(import.meta.url);

export const DIALECTS = {
  '2020-12': { module: 'ajv/dist/2020.js', meta: 'https://json-schema.org/draft/2020-12/schema' },
  '2019-09': { module: 'ajv/dist/2019.js', meta: 'https://json-schema.org/draft/2019-09/schema' },
  'draft-07': { module: 'ajv', meta: 'http://json-schema.org/draft-07/schema' },
};
export type SchemaDialect = keyof typeof DIALECTS;

/** The dialect that a schema names, 2020-12 if it names none, and undefined if it is none that we know. */
export function dialectOf({ $schema }: Schema): SchemaDialect | undefined {
  if (typeof $schema !== 'string') return '2020-12';
  return (Object.keys(DIALECTS) as SchemaDialect[]).find((dialect) => $schema.includes(`/${dialect}/schema`));
}

/** Ajv is loaded here, on first use: it costs as much as starting a small server. */
export function createAjv(dialect: SchemaDialect, code: CodeOptions = { optimize: false }): Ajv {
  const Class: typeof Ajv = require(DIALECTS[dialect].module);
  return new Class({
    strict: false,
    validateFormats: false,
    validateSchema: false,
    logger: false,
    code,
  });
}

/** Why `schema` is not valid in `dialect`, whichever dialect it names itself. */
export function invalidity(schema: unknown, dialect: SchemaDialect): string | undefined {
  const validate: ValidateFunction = require(join(packageRoot, `dist/meta-schemas/${dialect}.cjs`));
  try {
    return validate(schema) ? undefined : describeErrors(validate.errors);
  } catch (error) {
    if (error instanceof RangeError) return 'it is nested too deeply to be read';
    throw error;
  }
}

export function describeErrors(errors: ErrorObject[] | null | undefined): string {
  const { instancePath = '', message, params = {} } = errors?.[0] ?? {};
  const detail = params.allowedValues?.join(', ') ?? params.additionalProperty;
  return `${instancePath.slice(1).replaceAll('/', '.') || 'the root'} ${message}${detail ? ` (${detail})` : ''}`;
}
