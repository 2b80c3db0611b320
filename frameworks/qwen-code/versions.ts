import type { Driver, Versions } from '../../src/agents/driver.ts';
import type { Call, ModelRequest } from '../../src/model/dialect.ts';

/** A release that offers no `tool_call` takes a deferred tool's call under its own name. */
function callDeferred(name: string, args: Record<string, unknown>, { tools }: ModelRequest): Call {
  const offers = (wanted: string) => tools.some((tool) => tool.name === wanted);
  return offers(name) || !offers('tool_call') ? { name, args } : { name: 'tool_call', args: { name, arguments: args } };
}

function callsAsOffered({ tools, mcp }: Driver): Partial<Driver> {
  return {
    ...(tools && { tools: { ...tools, call: ({ name }, args, request) => callDeferred(name, args, request) } }),
    mcp: {
      ...mcp,
      readResource: ({ name }, uri, request) => callDeferred('read_mcp_resource', { server_name: name, uri }, request),
    },
  };
}

/** Started through a link, it takes itself for a library, and exits in silence. */
const FOLLOW_LINK = "import { realpathSync } from 'node:fs'; process.argv[1] &&= realpathSync(process.argv[1])";

export const versions: Versions = {
  oldest: '0.21.2',
  megabytes: 150,
  older: [
    { before: '0.24.4', driver: callsAsOffered },
    {
      before: '0.21.10',
      driver: ({ start }) => ({
        start: {
          ...start,
          nodeFlags: [...(start?.nodeFlags ?? []), `--import=data:text/javascript,${encodeURIComponent(FOLLOW_LINK)}`],
        },
      }),
    },
  ],
};
