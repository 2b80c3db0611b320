import type { Check } from '../../contract/report.ts';
import { unsetVariables } from '../../install/placeholders.ts';
import type { ServerSpec } from '../../install/servers.ts';
import { entryProblem, isSandboxUrl } from '../../mcp/connect.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { startHttpServer } from '../../sandbox/start-http.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import { observe } from './observe.ts';
import type { ProbeTarget, ServerPlace } from './target.ts';

/** The checks on one target, and what is worth saying beside them. No secret has been hidden in either yet. */
export async function probeTarget(
  target: ProbeTarget,
  place: ServerPlace,
  sandbox: Sandbox | undefined,
  deadline: number,
  signal: AbortSignal,
) {
  const server = target.server(place);
  const unset = target.declared ? unsetVariables(server) : [];
  const notes =
    unset.length > 0 ? [`Not set, and so left as written: ${unset.map((name) => `\${${name}}`).join(', ')}.`] : [];
  const obstacle = obstacleOf(server, sandbox, target.start !== undefined);
  if (obstacle) return { checks: [obstacle], notes };

  const started =
    target.start && sandbox && server.url
      ? await startHttpServer(
          sandbox,
          { argv: target.start(place), cwd: place.root },
          new URL(server.url),
          (deadline - performance.now()) / 2,
        )
      : undefined;
  if (started?.problem) {
    const shown = evidence('stderr', "The server's stderr", started.stderr());
    return { checks: [verdicts('starts', `server:${server.name}`).fail(started.problem, { evidence: shown })], notes };
  }

  const [seen, { announcedName, probeChecks, probeNotes }] = await Promise.all([
    observe(server, sandbox, { deadline, calls: target.calls, signal }),
    // The checks load while the server starts.
    import('./checks/index.ts'),
  ]);
  if (started) for (const visit of seen.visits) visit.stderr = started.stderr();
  if (seen.server.transport !== server.transport && seen.visits[0].answers)
    notes.push('It serves the deprecated HTTP+SSE transport, not Streamable HTTP.');
  const name = (!target.declared && announcedName(seen.visits)) || server.name;
  const observation = { ...seen, server: { ...seen.server, name } };
  const checks = probeChecks(observation);
  if (server.transport !== 'stdio') {
    const { discoverOAuth } = await import('./oauth/discover.ts');
    const oauth = await discoverOAuth(seen.server, seen.visits, sandbox, deadline, signal);
    if (oauth) checks.push(...(await import('./checks/auth/index.ts')).authChecks(name, oauth, seen.visits));
  }
  return { checks, notes: [...probeNotes(observation), ...notes] };
}

function obstacleOf(server: ServerSpec, sandbox: Sandbox | undefined, hasStart: boolean): Check | undefined {
  const { error, fail } = verdicts('starts', `server:${server.name}`);
  const problem = entryProblem(server);
  if (problem)
    return unsetVariables(server).length > 0
      ? error(problem, { hint: 'Set the variables that it uses.' })
      : fail(problem);
  if (server.transport === 'stdio' || !sandbox || (hasStart && isSandboxUrl(server.url ?? ''))) return undefined;
  if (hasStart) return error('A server with a start command needs a URL such as http://localhost:3000/mcp.');
  return error('A sandbox has no network, so it cannot reach this server.', {
    hint: 'Leave out --sandbox, or give a local server a command under `start` in crosslab.yaml.',
  });
}
