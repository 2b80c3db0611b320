import type { Case, CellContext } from '../../contract/case.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { withHostPaths } from '../../sandbox/host-paths.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Settings } from '../../sandbox/settings.ts';
import { Redactor } from '../../util/redact.ts';
import { inFields, secretsOf } from '../../util/secrets.ts';
import { probeTarget } from './probe.ts';
import type { ProbeTarget, StagedFolder } from './target.ts';

const DEFAULT_TIMEOUT_MS = 60_000;
/** The share of a cell's time that the server gets. The rest is for judging it. */
const SERVER_SHARE = 0.85;

export interface ProbeSetup {
  settings: Settings;
  /** Undefined runs commands on this machine, as the user would. */
  backend: Backend | undefined;
  timeoutMs: number | undefined;
  /** The flags that a rerun needs, with no header's value in them. */
  flags: string[];
}

export function probeCase(target: ProbeTarget, setup: ProbeSetup): Case {
  const { settings, backend, timeoutMs = DEFAULT_TIMEOUT_MS } = setup;
  const env = { ...target.env, ...(!backend && settings.hostEnv) };
  const draft = target.server({ root: target.root, data: target.root, env });
  const secrets = [
    ...(target.secrets ?? []),
    ...secretsOf(draft),
    ...inFields(env),
    ...(target.calls ?? []).flatMap(({ args }) => inFields(args)),
  ];
  // A cell's id is not masked later.
  const hide = new Redactor(secrets).text;
  const subject = target.declared ? target.subject : hide(target.subject);
  let prepared: StagedFolder | undefined;
  return {
    id: ['probe', subject, ...(target.declared ? [draft.name] : [])].join('/'),
    suite: 'probe',
    subject,
    framework: null,
    rerun: ['probe', ...setup.flags, ...target.words],
    secrets,
    timeoutMs,
    expectedFailures: target.expectedFailures,
    async prepare(progress, signal) {
      if (!backend) return;
      await backend.prepare(undefined, progress, signal);
      prepared = await target.prepare?.(backend, progress, signal);
    },
    async run(cell) {
      if (prepared?.failure) throw prepared.failure;
      const deadline = performance.now() + timeoutMs * SERVER_SHARE;
      const needsProcess = draft.transport === 'stdio' || target.start !== undefined;
      const sandbox = backend || needsProcess ? await openSandbox(target, setup, cell) : undefined;
      if (!sandbox) cell.facts.sandbox = { kind: 'host', networkBlocked: false };
      const root = prepared && sandbox ? await prepared.stage(sandbox) : target.root;
      const place = {
        root,
        data: sandbox?.paths.home ?? root,
        emptyProject: sandbox?.paths.project,
        env: sandbox?.env ?? env,
      };

      const { checks, notes } = await probeTarget(target, place, sandbox, deadline, cell.signal);
      const reviewed = checks.map((check) => prepared?.review?.(check) ?? check);
      cell.check(...reviewed.map((check) => ({ ...check, ...(target.declared && { location: target.declared }) })));
      cell.facts.notes.push(...(target.notes ?? []), ...notes);
      if (backend) cell.facts.hosts = await sandbox?.takeHosts();
    },
  };
}

async function openSandbox(
  target: ProbeTarget,
  { backend, settings }: ProbeSetup,
  cell: CellContext,
): Promise<Sandbox> {
  const { signal } = cell;
  const sandbox = backend
    ? await withHostPaths(backend, target.hostPaths).open({ signal })
    : await (await import('../../sandbox/host.ts')).openHost(settings, target.root, signal);
  sandbox.serve(cell);
  // On the host, the user's real values win over the dummy ones of crosslab.yaml.
  Object.assign(sandbox.env, backend ? target.env : { ...target.env, ...sandbox.env });
  return sandbox;
}
