import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { folder, reportOf, root } from '../../support/cli.ts';

export const FAULTY = join(root, 'tests/e2e/mcp/servers/faulty.mjs');
export const SDK_V1_AUTH = join(root, 'tests/e2e/mcp/servers/sdk-v1-auth.cjs');
export const SDK_V2 = join(root, 'tests/e2e/mcp/servers/sdk-v2.mjs');

/** A subject that declares these servers, and holds a copy of the faulty one. */
export function subject(mcpServers, files = {}) {
  return folder({ '.mcp.json': JSON.stringify({ mcpServers }), 'faulty.mjs': readFileSync(FAULTY), ...files });
}

/** Probes a subject with one server for each fault, and returns the cells by fault. */
export async function probeFaults(faults, flags) {
  const dir = subject(
    Object.fromEntries(faults.map((name) => [name, { command: 'node', args: ['faulty.mjs', name] }])),
  );
  const { report, exitCode } = await reportOf(['probe', dir, ...flags]);
  return { exitCode, cells: Object.fromEntries(report.cells.map((cell) => [cell.id.split('/').at(-1), cell])) };
}

/** What is neither a pass nor a skip, such as `fail starts` or, for a tool, `warn name files.read`. */
export function findings({ checks }) {
  return checks
    .filter(({ status }) => status !== 'pass' && status !== 'skip')
    .map(({ status, id, part }) => [status, id, ...(/^tool:[^/]*\/(.*)$/s.exec(part)?.slice(1) ?? [])].join(' '));
}

export function checkOf({ checks }, id) {
  return checks.find((check) => check.id === id && check.status !== 'pass') ?? checks.find((check) => check.id === id);
}

/** Starts a server that prints its loopback port. */
export async function listening(...args) {
  const child = execa(process.execPath, args, { reject: false });
  const [port] = await once(child.stdout, 'data');
  return { origin: `http://127.0.0.1:${Number(port)}`, stop: () => child.kill('SIGKILL') };
}

/** All that a run printed and wrote. */
export function everythingSaid({ stdout, stderr, out }) {
  return [stdout, stderr, ...readdirSync(out).map((name) => readFileSync(join(out, name), 'utf8'))].join('\n');
}
