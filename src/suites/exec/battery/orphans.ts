/** The battery's own sweep. It looks from outside, and at one run only. */

import { LabError, messageOf } from '../../../contract/errors.ts';
import type { Backend } from '../../../sandbox/backend.ts';
import type { DockerBackend } from '../../../sandbox/docker.ts';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { sweep } from '../../../sandbox/sweep.ts';
import { eventually } from '../../../util/waiting.ts';

/** A sandbox whose runner was killed needs a moment to notice. */
const PATIENCE_MS = 20_000;

async function processes(host: Sandbox) {
  const columns = ['pid=', 'ppid=', 'stat=', 'comm='].flatMap((column) => ['-o', column]);
  const { code, stdout } = await host.run({ argv: ['ps', '-A', ...columns] });
  if (code !== 0) throw new LabError('The sweep could not list processes.', 'Install `ps`, or use --sandbox docker.');
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +[^Z ]\S* +(.*)$/gm)].map(([, pid, parent, name]) => ({
    pid: Number(pid),
    parent: Number(parent),
    name,
  }));
}

export async function descendantsOf(host: Sandbox, root: number | null): Promise<number[]> {
  const all = await processes(host);
  const below = (pid: number | null): number[] =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child.pid, ...below(child.pid)]);
  return below(root);
}

/** The run's containers, which are then removed; or, of the processes in `started`, those that live on. */
export async function orphansOf(
  host: Sandbox,
  backend: Backend,
  runId: string | undefined,
  started: Set<number>,
  patienceMs = PATIENCE_MS,
): Promise<string[]> {
  const engine = backend.kind === 'docker' ? (backend as DockerBackend).engine : undefined;
  const list = async () => {
    if (!engine)
      return (await processes(host)).flatMap(({ pid, name }) => (started.has(pid) ? `process ${pid} (${name})` : []));
    const filters = { label: [`crosslab.run=${runId}`] };
    const containers = await engine.docker.listContainers({ all: true, filters }).catch((error) => {
      throw new LabError(`The sweep could not list containers: ${messageOf(error)}`, 'Run `crosslab doctor`.');
    });
    return containers.map(({ Id }) => `container ${Id.slice(0, 12)}`);
  };
  await eventually(patienceMs, async () => (await list()).length === 0, 100);
  const left = await list();
  if (engine && left.length > 0) await sweep(engine, runId);
  return left;
}
