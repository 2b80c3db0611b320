// The commands `mcp add` and `mcp remove`, which most agents have in nearly the same form.
import type { LocalServer, ServerCommands } from './driver.ts';

const envFlags = ({ env }: LocalServer) => Object.entries(env).map(([name, value]) => `--env=${name}=${value}`);

interface Form {
  /** They take `--scope`. Otherwise they write only the user's config. */
  hasScopes?: boolean;
  /** The server's program stands before the `--`, and only its arguments after it. */
  isProgramFirst?: boolean;
}

export function mcpCommands(agent: string, { hasScopes, isProgramFirst }: Form = {}): ServerCommands {
  const start = (verb: string, scope: string) => [agent, 'mcp', verb, ...(hasScopes ? [`--scope=${scope}`] : [])];
  return {
    scopes: hasScopes ? ['user', 'project'] : ['user'],
    add: (server, scope) => [
      ...[...start('add', scope), server.name],
      ...(isProgramFirst ? [server.command, ...envFlags(server), '--'] : [...envFlags(server), '--', server.command]),
      ...server.args,
    ],
    remove: (name, scope) => [...start('remove', scope), name],
  };
}
