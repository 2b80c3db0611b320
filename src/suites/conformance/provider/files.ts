import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { LabError } from '../../../contract/errors.ts';
import { isRecord } from '../../../util/json.ts';
import { didYouMean } from '../../../util/spelling.ts';
import { parseYaml, readUserFile } from '../../../util/user-file.ts';
import { MOCK_COMMANDS } from '../mocks/streams.ts';
import { listOf } from '../protocol.ts';
import { scalar, stringMap } from '../settings.ts';

const milliseconds = z.int().min(0).max(3_600_000);

const matcherSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('output'), contains: scalar.nullish() }),
  z.object({ kind: z.literal('thinking') }),
  z.object({ kind: z.literal('tool_call'), name: scalar.nullish() }),
  z.object({ kind: z.literal('tool_result') }),
  z.object({ kind: z.literal('error'), recoverable: z.boolean().nullish() }),
]);
export type Matcher = z.infer<typeof matcherSchema>;

export const providerScenarioSchema = z.object({
  name: scalar.refine((name) => name.trim() !== '', 'must not be blank'),
  description: scalar.nullish(),
  timeout_ms: milliseconds.default(10_000),
  method: z.enum(['run', 'resume']).default('run'),
  requires_capabilities: listOf(z.string()),
  skip_if_capabilities: listOf(z.string()),
  cancel_after_ms: milliseconds.nullish(),
  request: z.object({
    prompt: scalar,
    model: scalar.nullish(),
    system_prompt: scalar.nullish(),
    cwd: scalar.nullish(),
    session_id: scalar.nullish(),
    env: stringMap,
  }),
  expected_notifications: listOf(matcherSchema),
  allow_extra_notifications: z.boolean().nullish(),
  expected_response: z
    .object({
      output_contains: scalar.nullish(),
      min_output_len: z.int().min(0).nullish(),
      exit_code: z.int().nullish(),
    })
    .nullish(),
  mock: z
    .object({ mock_scenario: scalar.nullish(), tool: z.enum([...MOCK_COMMANDS, 'oai', 'none']).nullish() })
    .nullish(),
});

export interface ProviderScenario extends z.infer<typeof providerScenarioSchema> {
  /** What in its file has no effect. */
  remarks?: string[];
}

/** Every YAML file directly in `dir`, sorted by the scenarios' names. */
export async function readScenarios(dir: string): Promise<ProviderScenario[]> {
  const names = await readdir(dir).catch((error) => {
    throw new LabError(
      `${dir}: cannot be read as a folder (${error.code})`,
      '--scenarios takes a folder of YAML files.',
    );
  });
  const scenarios: ProviderScenario[] = [];
  for (const name of names.filter((name) => /^[^.].*\.ya?ml$/i.test(name)).sort()) {
    const file = join(dir, name);
    const text = await readUserFile(file);
    const scenario = parseYaml(text, file, providerScenarioSchema);
    const remarks = ignoredKeys(parseYaml(text, file, z.unknown()), scenario).map((remark) => `${file}: ${remark}`);
    scenarios.push({ ...scenario, remarks });
  }
  if (scenarios.length === 0) throw new LabError(`${dir}: no *.yaml or *.yml file`, 'Put one scenario in each file.');
  return scenarios.sort((a, b) => (a.name < b.name ? -1 : Number(a.name > b.name)));
}

const KEYS = [
  ...Object.keys(providerScenarioSchema.shape),
  ...Object.keys(providerScenarioSchema.shape.request.shape),
  ...['contains', 'recoverable', 'output_contains', 'min_output_len', 'exit_code', 'mock_scenario', 'tool'],
];

/** Files with unknown keys stay valid, but a misspelt key is a check that never runs, so each is pointed out. */
function ignoredKeys(written: unknown, read: unknown, path = ''): string[] {
  if (Array.isArray(written) && Array.isArray(read)) {
    return written.flatMap((item, index) => ignoredKeys(item, read[index], `${path}${index}.`));
  }
  if (!isRecord(written) || !isRecord(read)) return [];
  return Object.keys(written).flatMap((key) => {
    if (key in read) return ignoredKeys(written[key], read[key], `${path}${key}.`);
    return `the unknown key "${path}${key}" is ignored. ${KEYS.includes(key) ? '' : didYouMean(key, KEYS)}`.trim();
  });
}
