import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { packageRoot } from '../../src/util/package.ts';

export const root = packageRoot;
export const CLI = join(root, 'dist/src/cli/main.js');

const scratch = mkdtempSync(join(tmpdir(), 'crosslab-test-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder, holding `files` (relative path to content). */
export function folder(files = {}) {
  const dir = mkdtempSync(join(scratch, 'dir-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), content);
  }
  return dir;
}

/** Runs the built command, by default in a new folder. Under GitHub Actions it must not write to the real job summary. */
export function crosslab(args, options = {}) {
  const env = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined, ...options.env };
  return execa(options.nodePath ?? process.execPath, [CLI, ...args], { cwd: folder(), reject: false, ...options, env });
}

/** Runs a command that writes a report, and returns its result with `report` and `out`. */
export async function reportOf([command, ...args], options = {}) {
  const out = folder();
  const result = await crosslab([command, '--out', out, ...args], options);
  try {
    return { ...result, out, report: JSON.parse(readFileSync(join(out, 'report.json'), 'utf8')) };
  } catch {
    throw new Error(`No report was written. Exit ${result.exitCode}:\n${result.stdout}\n${result.stderr}`);
  }
}

/** A cell's verdicts, as `{ 'skill:x used': 'pass' }`. */
export function statuses(cell) {
  return Object.fromEntries(cell.checks.map(({ part, id, status }) => [`${part} ${id}`, status]));
}

export const errorOf = (cell) => cell.checks.find(({ status }) => status === 'error')?.message;
