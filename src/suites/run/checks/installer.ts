/** The checks on an author's own commands. What those put in is checked as any part is. */
import type { Check } from '../../../contract/report.ts';
import type { AuthorsInstaller, CommandsRun } from '../../../lab/install/authors-installer.ts';
import { evidence, type Verdicts, verdicts } from '../../../util/checks.ts';
import { listOf, plural } from '../../../util/text.ts';

const OFFLINE = 'A cell has no network. Have it install from the checkout, or fetch what it needs under `prepare`.';

function failed(on: Verdicts, { failure, isLabs, output, hosts, dangling, harmed }: CommandsRun): Check | undefined {
  const shown = evidence('stderr', 'Its output', output, 3000);
  if (harmed.length > 0)
    return on.fail(`The user's own files were removed or changed: ${listOf(harmed)}.`, {
      hint: 'Touch only what is yours.',
    });
  if (!failure && dangling.length > 0)
    return on.fail(`It leaves a link that leads nowhere: ${listOf(dangling)}.`, {
      hint: "Check the link's target, and remove the link along with it.",
    });
  if (!failure) return undefined;
  if (hosts.length > 0)
    return on.error(`${failure} It tried to reach ${listOf(hosts)}.`, {
      cause: 'needs-network',
      hint: OFFLINE,
      evidence: shown,
    });
  return on[isLabs ? 'error' : 'fail'](failure, {
    hint: 'Its output says why. It has no terminal, and nobody answers its questions.',
    evidence: shown,
  });
}

export function installChecks(
  authors: Pick<AuthorsInstaller, 'installing' | 'changed'>,
  found: number,
  agent: string,
): Check[] {
  const { installing: run, changed } = authors;
  if (!run) return [];
  const on = verdicts('installed', 'installer');
  const shown = [
    ...evidence('stderr', 'Its output', run.output, 3000),
    ...evidence('text', 'The files that it wrote', changed.join('\n'), 3000),
  ];
  const failure = failed(on, run);
  if (failure) return [failure];
  if (run.hosts.length > 0) {
    const message = `It tried to reach ${listOf(run.hosts)}, so its users may get other parts than the ${found} found here.`;
    return [on[found > 0 ? 'warn' : 'error'](message, { cause: 'needs-network', hint: OFFLINE, evidence: shown })];
  }
  if (found > 0) return [on.pass(`It put in ${plural(found, 'part')}.`, { evidence: shown })];
  const hint = 'If it installs into the folder where it runs, add `cwd: project` beside it in crosslab.yaml.';
  return [
    changed.length === 0
      ? on.fail('It exited with 0, and changed nothing in the home or the project.', { hint, evidence: shown })
      : on.error(`It wrote ${listOf(changed, 3)}, and no part where ${agent} is known to read one.`, {
          hint: 'Compare its paths with those in docs/clients.md.',
          evidence: shown,
        }),
  ];
}

export function removeChecks({ removing }: Pick<AuthorsInstaller, 'removing'>): Check[] {
  const on = verdicts('removed', 'installer');
  return removing ? [failed(on, removing) ?? on.pass('Its command for the removal succeeded.')] : [];
}
