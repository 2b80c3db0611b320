import { join } from 'node:path';
import semver from 'semver';
import * as z from 'zod';
import type { PinManifest } from '../sandbox/pin.ts';
import { displayPath } from '../util/paths.ts';
import { readYamlFile } from '../util/user-file.ts';

const BIN = 'name each program and its file, as in { "bin": { "my-agent": "./build/my-agent" } }';

const schema = z.looseObject({
  dependencies: z
    .record(z.string(), z.string())
    .refine(
      (all) =>
        Object.values(all)
          .slice(0, 1)
          .every((it) => semver.valid(it) === it),
      'pin the first to one version, such as 1.2.3',
    )
    .optional(),
  engines: z
    .looseObject({ node: z.string().refine(semver.validRange, 'give a range, such as >=22').optional() })
    .optional(),
  crosslab: z.strictObject(
    {
      bin: z.record(z.string().regex(/^\w[\w.-]*$/), z.string(), BIN).refine((all) => Object.keys(all).length > 0, BIN),
      needs: z.array(z.string()).optional(),
      default: z.boolean().optional(),
    },
    { error: ({ code }) => (code === 'invalid_type' ? BIN : undefined) },
  ),
});

/** The package.json of an agent's folder outside the package. It is read as YAML, whose errors have a line. */
export function readPinManifest(dir: string): Promise<PinManifest> {
  return readYamlFile(displayPath(join(dir, 'package.json')), schema);
}
