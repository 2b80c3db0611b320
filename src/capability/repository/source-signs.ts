/** Tells a server from a client, and from a program that only has a server among its commands, by its source. */
import type { Tree } from '../tree.ts';

const MAX_SCANNED_BYTES = 4 * 2 ** 20;
const SOURCE = /(?<!\.d|\.test|\.spec|\.config)\.([cm]?[jt]sx?|py)$/;

/** Folders whose code is no part of what a repository ships. */
export const NOT_SHIPPED =
  /(^|\/)(\.[^/]+|node_modules|venv|(__)?(tests?|mocks?)(__|-[\w-]+)?|[\w-]+-tests?|e2e|evals?|examples?|samples?|demos?|(__)?fixtures?(__)?|templates?|docs|scripts)\//;

const SIGNS = {
  stdio: /StdioServerTransport|serveStdio|server[/.]stdio|stdio_server|transport(Type)?\W+stdio/,
  framework: /\b(FastMCP|MCPServer)\s*[(<]|from\s+['"]mcp-framework/,
  http: /(StreamableHTTP|SSE)ServerTransport|createMcpHandler|StreamableHTTPSessionManager|SseServerTransport|run\(\s*(transport\s*=\s*)?['"](sse|http|streamable-http)['"]|transportType\W+httpStream/,
  client: /ClientTransport|modelcontextprotocol\/(sdk\/)?client|ClientSession|mcp\.client|fastmcp import Client/,
  subcommand: /(command|add_parser)\(\s*(name\s*=\s*)?['"`]mcp\b|(case|==|command:)\s*['"]mcp['"]|['"]--mcp['"]/,
};

export type Signs = Record<keyof typeof SIGNS, number>;

/** The source files of the package in `dir`, and `also`, whatever their names. */
export function sourcesIn(tree: Tree, dir: string, also: string[] = []): string[] {
  const prefix = dir && `${dir}/`;
  const paths = tree.files.flatMap(({ path, type }) => (type === 'file' && path.startsWith(prefix) ? path : []));
  return paths.filter(
    (path) => also.includes(path) || (SOURCE.test(path) && !NOT_SHIPPED.test(path.slice(prefix.length))),
  );
}

/** How many files show each sign. */
export function signsIn(tree: Tree, files: string[]): Signs {
  const signs: Signs = { stdio: 0, framework: 0, http: 0, client: 0, subcommand: 0 };
  for (const file of files) {
    const text = tree.bytes(file, MAX_SCANNED_BYTES).toString('latin1');
    for (const [sign, pattern] of Object.entries(SIGNS)) if (pattern.test(text)) signs[sign as keyof Signs]++;
    // A server that uses no library.
    if (['tools/list', 'serverInfo', 'process.stdin'].every((word) => text.includes(word))) signs.stdio++;
  }
  return signs;
}

export interface Program {
  /** Of its package and its command. */
  names: string[];
  /** Its manifest calls it a server, as `mcpName` does. */
  declared: boolean;
  usesSdk: boolean;
}

/** `stdio` and `http` are servers. A `client` or a program with a `subcommand` only holds the code of one. */
export type Role = 'stdio' | 'http' | 'subcommand' | 'client' | undefined;

export function roleOf({ names, declared, usesSdk }: Program, signs: Signs): Role {
  const isNamed = names.some((name) => /mcp/i.test(name));
  const serving = signs.stdio + signs.framework + signs.http;
  if (!declared && (serving === 0 || !(isNamed || usesSdk))) return undefined;
  if (!declared && signs.client >= serving) return 'client';
  if (!declared && !isNamed && signs.subcommand > 0) return 'subcommand';
  return signs.http > 0 && signs.stdio === 0 ? 'http' : 'stdio';
}
