import { asRecord, isRecord } from '../../util/json.ts';
import { type Document, type Path, valueAt } from '../document.ts';
import { PROJECT_SETTINGS } from '../layouts/loose.ts';
import { isServer, serverMapPath } from '../parts/servers.ts';
import { partsOf } from '../subject.ts';
import { flagger, type LintFindings, type LintScope } from './finding.ts';
import { lintPlaceholders, pathBelowRoot } from './placeholders.ts';

/** The entries of a map of servers, including those too broken to be a part. */
export function* lintServerMap(document: Document, at: Path = serverMapPath(document)): LintFindings {
  for (const [name, server] of Object.entries(asRecord(valueAt(document, at)))) {
    if (at.length === 0 && ['$schema', 'inputs'].includes(name)) continue;
    const flag = flagger(document, isServer(server) ? `server:${name}` : undefined);
    const shape = (key: string, message: string, fix: string) => flag('server-shape', [...at, name, key], message, fix);
    if (!isServer(server)) {
      const fix = 'Give it "command" (a string) and "args", or "type" and "url". The wrapper is spelt "mcpServers".';
      yield shape('command', `"${name}" has neither a command nor a url.`, fix);
      continue;
    }
    const { command, args = [], env = {}, headers = {}, type, url } = server;
    if (!Array.isArray(args) || !args.every((item) => typeof item === 'string')) {
      yield shape('args', 'Its args are not a list of strings.', 'Write each argument as a string, numbers too.');
    }
    for (const [key, map] of Object.entries({ env, headers })) {
      if (isRecord(map) && Object.values(map).every((value) => typeof value === 'string')) continue;
      yield shape(key, `Its ${key} is not a map of strings.`, 'Put each value in quotes.');
    }
    if (typeof command === 'string' && /^[\w.-]+\s+\S/.test(command)) {
      yield shape('command', 'Its command holds arguments, but no shell splits it.', 'Move the arguments into "args".');
    }
    if (typeof url === 'string' && !url.includes('${') && !(/^(https?|wss?):/.test(url) && URL.canParse(url))) {
      yield shape('url', 'Its url is not an absolute address.', 'Start it with https://.');
    }
    if (command === undefined && type === undefined && document.file.endsWith('.mcp.json')) {
      yield {
        ...shape('url', 'It has a url but no type, so Claude Code takes it for a stdio server.', 'Add "type": "http".'),
        quirk: 'untyped-url',
      };
    }
  }
}

export function* lintServers({ subject, tree, document }: LintScope): LintFindings {
  for (const server of partsOf(subject.parts, 'server')) {
    const flag = flagger({ file: server.file, lineOf: () => server.line ?? 1 }, server.id);
    const words = [server.command ?? '', ...server.args];
    yield* lintPlaceholders(server, [...words, server.cwd ?? '', ...Object.values(server.env)], flag);
    for (const path of words.slice(0, 2).map(pathBelowRoot)) {
      if (!path || tree.get(path)) continue;
      const fix = 'Correct the path. If a build makes the file, put that build under prepare in crosslab.yaml.';
      yield flag('server-file', [], `It runs ${path}, which does not exist.`, fix);
    }
  }
  const settings = document(PROJECT_SETTINGS);
  if (settings?.fields.mcpServers) {
    const message = `Claude Code does not read mcpServers from ${PROJECT_SETTINGS}.`;
    yield flagger(settings)('server-misplaced', ['mcpServers'], message, 'Move them to .mcp.json.');
  }
}
