import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { imageTag } from '../../../src/sandbox/image-tag.ts';
import { ensureImage, inspectImage } from '../../../src/sandbox/images.ts';
import { fetchEnv } from '../../../src/sandbox/settings.ts';
import { digest } from '../../../src/util/text.ts';
import { reportOf, root } from '../../support/cli.ts';
import { needDocker, settings } from '../../support/needs.ts';

const context = join(root, 'tests/e2e/agent-zero/host');
const src = ['Dockerfile', 'run_ui.py', 'helpers/plugins.py', 'helpers/settings.py'];
const content = digest(imageTag(undefined), ...src.map((path) => readFileSync(join(context, path))));
export const IMAGE = `crosslab-test-agent-zero:${content}`;

/** Builds the test host once, and returns the engine. */
export async function needTestHost(test) {
  test.timeout(900_000);
  const engine = await needDocker(test);
  if (await inspectImage(engine, IMAGE)) return engine;
  await ensureImage(engine, undefined, settings, () => {});
  const buildargs = { ...fetchEnv(settings), BASE_IMAGE: imageTag(undefined) };
  const options = { t: IMAGE, buildargs, networkmode: settings.buildNetwork, forcerm: true };
  const log = await text(await engine.docker.buildImage({ context, src }, options));
  if (!(await inspectImage(engine, IMAGE))) throw new Error(log.slice(-3000));
  return engine;
}

export async function lifecycle(dir, args = [], options = {}) {
  const result = await reportOf(['agent-zero', '.', '--image', IMAGE, ...args], { cwd: dir, ...options });
  const [cell] = result.report.cells;
  const check = (id) => cell.checks.find((check) => check.id === id);
  const notPassed = cell.checks.filter(({ status }) => status !== 'pass').map(({ status, id }) => `${status} ${id}`);
  return { ...result, cell, check, notPassed };
}
