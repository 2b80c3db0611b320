import { mkdirSync, writeFileSync } from 'node:fs';
import standaloneCode from 'ajv/dist/standalone/index.js';

/** Writes the validator of each JSON Schema dialect as code, which loads in a fraction of the time that Ajv needs. */
export async function compileMetaSchemas() {
  const { createAjv, DIALECTS } = await import('../../dist/src/model/rules/json-schema.js');
  mkdirSync('dist/meta-schemas');
  for (const [dialect, { meta }] of Object.entries(DIALECTS)) {
    const ajv = createAjv(dialect, { source: true });
    writeFileSync(`dist/meta-schemas/${dialect}.cjs`, standaloneCode(ajv, ajv.getSchema(meta)));
  }
}
