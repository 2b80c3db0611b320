import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { CellContext } from '../../../contract/case.ts';
import { LabError } from '../../../contract/errors.ts';
import type { Check } from '../../../contract/report.ts';
import { describeExit } from '../../../rpc/client.ts';
import type { DockerBackend } from '../../../sandbox/docker.ts';
import { openHost } from '../../../sandbox/host.ts';
import type { Settings } from '../../../sandbox/settings.ts';
import { evidence, verdicts } from '../../../util/checks.ts';
import { displayPath } from '../../../util/paths.ts';
import { clip } from '../../../util/text.ts';
import type { Instance } from './instance.ts';

/** Hooks written for the devkit reach the container with `podman exec`. */
const PODMAN = '#!/bin/sh\nexec docker "$@"\n';
const ARTIFACT_BYTES = 64 * 2 ** 20;

export interface HookTarget {
  root: string;
  name: string;
  instance: Instance;
  backend: DockerBackend;
}

/** Runs the `build` of `.devkit.yml` in the repository itself, as its author would. */
export async function build(command: string, root: string, settings: Settings, signal: AbortSignal): Promise<void> {
  const shell = await openHost(settings, root, signal);
  const result = await shell.run({ argv: ['bash', '-e', '-c', command] }).finally(() => shell.dispose());
  if (result.code === 0) return;
  throw new LabError(
    `The build command ${describeExit(result)}: ${command}\n${clip(result.stdout + result.stderr, 2000)}`.trim(),
    `Mend "build" in ${displayPath(join(root, '.devkit.yml'))}.`,
  );
}

/** Runs one of the plugin's verify hooks, if it has that one. What it saves in A0_REPORT_DIR goes into the report. */
export async function runHook(id: string, target: HookTarget, cell: CellContext): Promise<Check[]> {
  const { root, name, instance, backend } = target;
  const file = join(root, 'tests/e2e/hooks', id);
  if (!existsSync(file)) return [];
  const shell = await openHost(backend.settings, root, cell.signal);
  cell.defer(() => shell.dispose());
  const { lab, tmp } = shell.paths;
  await shell.write(`${lab}/bin/podman`, PODMAN, 0o755);
  const env = {
    PATH: `${lab}/bin${delimiter}${shell.env.PATH ?? ''}`,
    DOCKER_HOST: backend.engine.host,
    A0_BASE_URL: instance.url,
    A0_USERNAME: instance.credentials.username,
    A0_PASSWORD: instance.credentials.password,
    A0_CONTAINER: instance.containerId,
    A0_REPORT_DIR: tmp,
    PLUGIN_NAME: name,
    CASE_NAME: 'default',
  };
  const result = await shell.run({ argv: ['bash', file], env });
  for (const entry of await shell.readTree(tmp, ARTIFACT_BYTES)) {
    if (entry.type === 'file') await cell.attach(`${id}/${entry.path}`, entry.data);
  }

  const verdict = verdicts(id, `plugin:${name}`, { file: displayPath(file) });
  const output = [...evidence('text', 'Output', result.stdout), ...evidence('stderr', 'Errors', result.stderr)];
  const message = `The hook ${describeExit(result)}.`;
  if (result.spawnError) return [verdict.error(message, { hint: 'Verify hooks need bash on the PATH.' })];
  return [verdict[result.code === 0 ? 'pass' : 'fail'](message, { evidence: output })];
}
