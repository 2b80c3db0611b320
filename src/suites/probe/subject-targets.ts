import { isAbsolute, join, posix } from 'node:path';
import { resolveSubject } from '../../capability/fixtures.ts';
import { loadSubjects } from '../../capability/load.ts';
import { IN_PROJECT } from '../../capability/repository/release.ts';
import { secretsIn } from '../../capability/secrets.ts';
import { partsOf, type Server, type Subject } from '../../capability/subject.ts';
import { namesAny } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import { matches } from '../../contract/pattern.ts';
import { expand, expandServer, userConfigOf } from '../../install/placeholders.ts';
import type { ToolCall } from '../../mcp/calls.ts';
import { PROBE_CHECKS } from '../../mcp/probe-checks.ts';
import { displayPath } from '../../util/paths.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asOperand } from '../../util/text.ts';
import type { ProbeCall } from './interview.ts';
import type { ProbeTarget } from './target.ts';

export interface Selection {
  plugin?: string | undefined;
  server?: string | undefined;
  call?: ToolCall | undefined;
  headers: Record<string, string>;
}

/** A target for each server that a folder declares. */
export async function subjectTargets(name: string, selection: Selection): Promise<ProbeTarget[]> {
  const subjects = await loadSubjects(resolveSubject(name), { plugin: selection.plugin });
  // Several manifests may declare one server, each with its own placeholders.
  const all = subjects.flatMap((subject) =>
    partsOf(subject.parts, 'server')
      .filter((server, index, servers) => servers.findIndex(({ id }) => id === server.id) === index)
      .map((server) => ({ subject, server })),
  );
  const names = all.map(({ server }) => server.name);
  if (all.length === 0)
    throw new LabError(`${name} declares no MCP server.`, 'To probe a program, write: crosslab probe -- COMMAND...');
  const chosen = all.filter(({ server }) => (selection.server ?? server.name) === server.name);
  if (chosen.length === 0) {
    const hint = `${didYouMean(selection.server ?? '', names)}It has ${names.join(', ')}.`;
    throw new LabError(`${name} declares no server named "${selection.server}".`, hint);
  }
  // Neither a call nor a credential may go to a server that it was not meant for.
  const single = (selection.call && '--call') || (Object.keys(selection.headers).length > 0 && '--header');
  if (single && chosen.length > 1)
    throw new LabError(
      `${single} needs one server, and ${name} has several.`,
      `Add --server with one of ${names.join(', ')}.`,
    );
  return chosen.map(({ subject, server }) => targetOf(name, subject, server, selection));
}

function targetOf(typed: string, subject: Subject, server: Server, { call, headers }: Selection): ProbeTarget {
  const { config, root, plugin } = subject;
  const start = config.start?.[server.name];
  return {
    subject: subject.name,
    words: [asOperand(typed), ...(plugin ? ['--plugin', plugin] : []), '--server', server.name],
    root,
    needsSandbox: server.release !== undefined,
    notes: subject.notes,
    hostPaths: subject.hostPaths,
    prepare: async (...how) => (await import('../../lab/install/prepare.ts')).prepareSubject(subject, ...how),
    server(place) {
      const expanded = expandServer(server, { ...place, env: { ...place.env, ...userConfigOf(subject) } });
      const { cwd = '.' } = expanded;
      return {
        ...expanded,
        cwd: (server.cwd === IN_PROJECT && place.emptyProject) || (isAbsolute(cwd) ? cwd : posix.join(place.root, cwd)),
        headers: { ...expanded.headers, ...headers },
      };
    },
    declared: { file: displayPath(join(root, server.file)), line: server.line },
    start: start && ((place) => start.map((word) => expand(word, place))),
    env: config.env,
    secrets: secretsIn(subject),
    calls: call ? [call] : authorsCalls(subject, server),
    expectedFailures: config.expectedFailures.filter(
      ({ check, part = '', framework, plugin: entry = plugin }) =>
        namesAny(check, PROBE_CHECKS) &&
        !framework &&
        entry === plugin &&
        (part ? isAbout(part, server) : isOnlyServer(subject, server)),
    ),
  };
}

/** Whether an entry's `part` can mean the server or one of its tools, which are not known yet. */
function isAbout(part: string, { id, name }: Server): boolean {
  const tools = `tool:${name}/`;
  const starts = [...part.matchAll(part.includes('/') ? /\//g : /\*/g)].map(({ index }) => part.slice(0, index + 1));
  return matches(part, id) || starts.some((start) => matches(start, tools));
}

function isOnlyServer({ parts }: Subject, server: Server): boolean {
  return partsOf(parts, 'server').every(({ id }) => id === server.id);
}

function authorsCalls(subject: Subject, server: Server): ProbeCall[] | undefined {
  const prefix = `${server.name}/`;
  const optional = subject.plugin !== undefined || !isOnlyServer(subject, server);
  const calls = subject.config.calls
    .filter(({ blocked }) => !blocked)
    .map((call) =>
      call.tool.startsWith(prefix) ? { ...call, tool: call.tool.slice(prefix.length) } : { ...call, optional },
    );
  return calls.length > 0 ? calls : undefined;
}
