import type { Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { verdicts } from '../../util/checks.ts';

export const RUNTIME_HINT = 'Install it and use --sandbox local, or set CROSSLAB_BASE_IMAGE to an image that has it.';

const VERSION_COMMANDS = new Map([
  ['python', ['python3', '--version']],
  ['go', ['go', 'version']],
]);

/** Whether the sandbox has the programs that the subject says it needs. A bare version means at least that. */
export function runtimeChecks({ runtimes }: Subject, sandbox: Sandbox): Promise<Check[]> {
  return Promise.all(
    Object.entries(runtimes).map(async ([name, range]) => {
      const { coerce, satisfies } = (await import('semver')).default;
      const on = verdicts('installed', `runtime:${name}`);
      const { code, stdout } = await sandbox.run({ argv: VERSION_COMMANDS.get(name) ?? [name, '--version'] });
      const version = code === 0 ? coerce(stdout) : null;
      if (version && satisfies(version, /^\d[\d.]*$/.test(range) ? `>=${range}` : range))
        return on.pass(`The sandbox has ${name} ${version}.`);
      const found = version ? `has ${version}` : 'has none';
      return on.error(`Runtime missing: it needs ${name} ${range}, and the sandbox ${found}.`, {
        cause: 'runtime-missing',
        hint: RUNTIME_HINT,
      });
    }),
  );
}

const MISSING_PROGRAM =
  /is not found at \/|command not found|spawn \S+ ENOENT|executable doesn't exist|(could not|cannot|unable to) find .{0,30}\b(chrom(e|ium)|firefox|browser)|\b(browser|chrom(e|ium)) .{0,30}is not installed/i;

export function missingPythonModule(output: string): string | undefined {
  return /No module named '?([\w.]+)/.exec(output)?.[1];
}

/** Whether an error says that a program, a browser or a Python module is not there. */
export function lacksRuntime(error: string): boolean {
  return MISSING_PROGRAM.test(error) || missingPythonModule(error) !== undefined;
}
