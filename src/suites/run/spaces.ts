/**
 * Many users have a space in their home's path, and an unquoted variable breaks there. A cell runs under such paths, which
 * costs nothing. Only if that may have broken something does it run again under plain ones, to tell the two apart.
 */
import { partsOf, type Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { verdicts } from '../../util/checks.ts';

/** The start of a path of the sandbox, where a shell has split it. */
const SPLIT_PATH = /\/lab\/my(?![ %\\])/;
const PATH_VARIABLE = /\$\{?(\w*(PLUGIN_ROOT|PLUGIN_DATA|PROJECT_DIR|SKILL_DIR)|extensionPath|HOME)\b/;

const isBad = ({ status }: Check) => status === 'fail' || status === 'error';

export function spacesMayMatter(checks: Check[], { parts }: Subject): boolean {
  // A hook may swallow its error, and only say nothing.
  const unquoted = partsOf(parts, 'hook').filter(
    ({ handler: { command, args } }) =>
      args === undefined && PATH_VARIABLE.test(String(command).replace(/"[^"]*"|'[^']*'/g, '')),
  );
  const hasRun = ({ id, part, status, cause }: Check) =>
    id === 'used' && status !== 'skip' && cause !== 'not-fired' && unquoted.some((hook) => hook.id === part);
  // What `allowed-tools` grants is matched against the command's text, quotes and all.
  const namesPath = (check: Check) =>
    isBad(check) &&
    /^(skill|command):/.test(check.part) &&
    check.evidence.some(({ text }) => text.includes('/lab/my '));
  return checks.some(
    (check) =>
      hasRun(check) ||
      namesPath(check) ||
      (check.status !== 'skip' && check.evidence.some(({ text }) => SPLIT_PATH.test(text))),
  );
}

/** A failure for each part that did worse under a path with a space. Where a hook did, the others only suffered from it. */
export function spaceChecks(spaced: Check[], plain: Check[], agent: string): Check[] {
  const plainOf = ({ id, part }: Check) =>
    plain.find((it) => it.id === id && it.part === part) ??
    plain.find((it) => it.part === part && it.id === 'advertised');
  const worse = spaced.filter((check) => {
    const other = check.part !== 'cell' && plainOf(check);
    if (!other || other.status === 'skip') return false;
    const wentQuiet =
      check.part.startsWith('hook:') && check.status === 'pass' && other.message.startsWith(`${check.message} `);
    return (
      (isBad(check) &&
        (!isBad(other) ||
          (check.cause === 'crashed' && other.cause !== 'crashed' && other.cause !== 'runtime-missing'))) ||
      wentQuiet
    );
  });
  const ofHooks = worse.filter(({ part }) => part.startsWith('hook:'));
  const guilty =
    ofHooks.length > 0 ? worse.filter((check) => ofHooks.includes(check) || check.part.startsWith('server:')) : worse;
  return [...new Map(guilty.map((check) => [check.part, check])).values()].map((check) =>
    verdicts('spaces', check.part, check.location).fail(
      `It breaks in ${agent} where the path of the home or the plugin has a space. ${isBad(check) ? check.message : 'It then does nothing.'}`,
      { hint: 'Put double quotes around each path that starts with a variable.', evidence: check.evidence.slice(0, 2) },
    ),
  );
}
