/** The cells that show whether a driver is right: sound subjects must work in its agent, and a broken one must not. */

import { driverIn, type RunMode } from '../../agents/modes.ts';
import { realAgent, type Target } from '../../agents/target.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { loadSubjects } from '../../capability/load.ts';
import type { Part } from '../../capability/subject.ts';
import type { Case } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Check } from '../../contract/report.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { verdicts } from '../../util/checks.ts';
import { ladderCases } from './cases.ts';
import { soundSubject } from './sound-subject.ts';

export async function driverCases(target: Target, backend: Backend): Promise<Case[]> {
  const { skills, mcp, name } = target.framework;
  if (!skills?.user && !skills?.project && !mcp?.user && !mcp?.project)
    throw new LabError(
      `${name} has no place for skills or servers, so nothing would be shown.`,
      'Give one in its framework.yaml.',
    );
  const fixture = async (name: string) => (await loadSubjects(resolveSubject(name)))[0];
  // What the driver says that the agent lacks, or has only in its UI or with an account, is not required of it.
  const { subject: sound } = soundSubject(new Set(['hook', 'command', 'subagent', 'instructions']));
  const driver = driverIn('headless', realAgent(target).driver);
  const isOutOfReach = ({ kind }: Part) =>
    (kind === 'hook' || kind === 'command' || kind === 'subagent') &&
    ['inUi', 'withAccount'].some((why) => why in driver[`${kind}s`]);
  sound.parts = sound.parts.filter((part) => !isOutOfReach(part));
  const [skill, server, http, broken] = await Promise.all(
    ['hello-skill', 'hello-mcp', 'entry-fields', 'failing-tool'].map(fixture),
  );
  const settings: { scope: Scope; mode: RunMode; label: string }[] = [
    { scope: 'user', mode: 'headless', label: '' },
    { scope: 'project', mode: 'headless', label: ' in a project' },
    ...(driver.ui ? [{ scope: 'user' as const, mode: 'interactive' as const, label: ' in the UI' }] : []),
  ];
  const sounds = settings.flatMap(({ scope, mode, label }) =>
    [skill, server, sound, label ? undefined : http].flatMap((subject) =>
      subject
        ? ladderCases({ ...subject, name: subject.name + label }, [target], {
            backend,
            scope,
            mode,
            require: 'works',
            path: '',
          })
        : [],
    ),
  );
  const canCall = target.framework.mcp?.user !== undefined;
  const reds = broken && canCall ? ladderCases(broken, [target], { backend, scope: 'user', path: '' }) : [];
  return [...sounds, ...reds.map(mustFail)];
}

/** The same cell, which passes if the call of its tool fails. */
function mustFail(broken: Case): Case {
  return {
    ...broken,
    suite: 'driver',
    async run(cell) {
      const checks: Check[] = [];
      await broken.run({ ...cell, check: (...more) => void checks.push(...more) });
      const used = checks.find(({ id, part }) => id === 'used' && part.startsWith('tool:'));
      const on = verdicts('caught', 'a broken tool');
      const details = {
        evidence: used?.evidence ?? [],
        hint: 'Check how the driver finds and calls tools, and `unwrap`.',
      };
      cell.check(
        ...checks.filter(({ status }) => status === 'error'),
        used?.status === 'fail'
          ? on.pass('Its call failed, as it must.')
          : on.fail('Its call was not seen to fail.', details),
      );
    },
  };
}
