/** The cells that show whether a driver is right: sound subjects must work in its agent, and a broken one must not. */
import type { Target } from '../../agents/target.ts';
import type { RunMode } from '../../agents/ui.ts';
import { resolveSubject } from '../../capability/fixtures.ts';
import { loadSubjects } from '../../capability/load.ts';
import type { Case } from '../../contract/case.ts';
import type { Scope } from '../../install/client-schema.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { ladderCases } from './cases.ts';
import { soundSubject } from './sound-subject.ts';

const BROKEN = { part: 'tool:failing/status', check: 'used', reason: 'This tool is broken on purpose.' };

export async function driverCases(target: Target, backend: Backend): Promise<Case[]> {
  const fixture = async (name: string) => (await loadSubjects(resolveSubject(name)))[0];
  const { subject: sound } = soundSubject(new Set(['hook', 'command', 'subagent', 'instructions']));
  const [skill, server, http, broken] = await Promise.all(
    ['hello-skill', 'hello-mcp', 'http-mcp', 'failing-tool'].map(fixture),
  );
  const settings: { scope: Scope; mode: RunMode; label: string }[] = [
    { scope: 'user', mode: 'headless', label: '' },
    { scope: 'project', mode: 'headless', label: ' in a project' },
    ...(target.agent?.driver.ui ? [{ scope: 'user' as const, mode: 'interactive' as const, label: ' in the UI' }] : []),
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
  return [...sounds, ...reds.map((each) => ({ ...each, expectedFailures: [BROKEN] }))];
}
