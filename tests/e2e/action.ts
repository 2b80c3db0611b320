import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { parse } from 'yaml';
import { folder } from '../support/cli.ts';
import { settings } from '../support/needs.ts';

/**
 * Runs shell steps of the action in `actionPath` as GitHub's runner would: the same shell flags, variables and output file.
 * Steps that use other actions, and `if` conditions, are not run.
 */
export function actionRunner(actionPath, workspace, given = {}, extraEnv = {}) {
  const action = parse(readFileSync(join(actionPath, 'action.yml'), 'utf8'));
  const values = { 'github.token': 'not-a-token' };
  for (const [name, input] of Object.entries(action.inputs)) values[`inputs.${name}`] = given[name] ?? input.default;
  const fill = (text) =>
    text.replace(/\$\{\{ (.*?) \}\}/g, (_, name) => {
      if (!(name in values)) throw new Error(`action.yml reads ${name}, which is not set`);
      return values[name];
    });
  const temp = folder({ summary: '' });

  return async (id) => {
    const step = action.runs.steps.find((step) => step.id === id);
    writeFileSync(join(temp, 'output'), '');
    const env = {
      ...{ GITHUB_ACTIONS: 'true', GITHUB_ACTION_PATH: actionPath, GITHUB_WORKSPACE: workspace },
      ...{ GITHUB_OUTPUT: join(temp, 'output'), GITHUB_STEP_SUMMARY: join(temp, 'summary') },
      ...{ RUNNER_TEMP: temp, RUNNER_OS: 'Linux', RUNNER_ARCH: 'X64', CROSSLAB_CACHE_DIR: settings.cacheDir },
      ...extraEnv,
      ...Object.fromEntries(Object.entries(step.env).map(([name, value]) => [name, fill(value)])),
    };
    const cwd = join(workspace, fill(step['working-directory'] ?? '.'));
    const args = ['--noprofile', '--norc', '-eo', 'pipefail', '-c', step.run];
    const result = await execa('bash', args, { cwd, env, reject: false, all: true });
    const lines = readFileSync(join(temp, 'output'), 'utf8').matchAll(/^(.*?)=(.*)$/gm);
    const outputs = Object.fromEntries([...lines].map(([, name, value]) => [name, value]));
    for (const [name, value] of Object.entries(outputs)) values[`steps.${id}.outputs.${name}`] = value;
    return { ...result, outputs, summary: readFileSync(join(temp, 'summary'), 'utf8') };
  };
}
