import { basename } from 'node:path';
import { parseYamlWithLines, readUserFile } from '../../util/user-file.ts';
import { type ScenarioSpec, scenarioSchema } from './schema.ts';

export interface ScenarioFile {
  file: string;
  name: string;
  text: string;
  scenario: ScenarioSpec;
  lineOf(path: PropertyKey[]): number;
}

export async function readScenario(file: string): Promise<ScenarioFile> {
  const text = await readUserFile(file);
  const { value: scenario, lineOf } = parseYamlWithLines(text, file, scenarioSchema);
  return {
    ...{ file, text, scenario, lineOf },
    name: scenario.name ?? basename(file).replace(/(\.scenario)?\.\w+$/i, ''),
  };
}
