import { basename } from 'node:path';
import { LineCounter, parseDocument } from 'yaml';
import { offsetOf, parseYaml, readUserFile } from '../../util/user-file.ts';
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
  const scenario = parseYaml(text, file, scenarioSchema);
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter });
  return {
    ...{ file, text, scenario },
    name: scenario.name ?? basename(file).replace(/(\.scenario)?\.\w+$/i, ''),
    lineOf: (path) => lineCounter.linePos(offsetOf(document, path)).line,
  };
}
