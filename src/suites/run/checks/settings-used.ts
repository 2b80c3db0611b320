/** Entries of crosslab.yaml that would otherwise pass by never being used. */
import { partsOf, type Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import type { Mock } from '../../../lab/install/mocks.ts';
import { evidence, type Verdicts, verdicts } from '../../../util/checks.ts';
import { didYouMean } from '../../../util/spelling.ts';
import type { SurveyedServer } from '../servers.ts';

export function noSuchTool(on: Verdicts, name: string, known: string[]): Check {
  return on.fail('crosslab.yaml calls this tool, but no server lists it.', {
    hint: `${didYouMean(name, known)}Correct it under \`calls\`.`,
  });
}

export function strayCalls({ config: { calls }, parts, plugin }: Subject, servers: SurveyedServer[]): Check[] {
  // In a marketplace the call may be another entry's; here a server may be stuck, or another vendor's.
  const unknowable =
    plugin || servers.some(({ obstacle }) => obstacle) || (servers.length === 0 && partsOf(parts, 'server').length > 0);
  if (unknowable) return [];
  const names = servers.flatMap(({ tools }) => tools.flatMap(({ server, name }) => [name, `${server}/${name}`]));
  return calls
    .filter(({ tool }) => !names.includes(tool))
    .map(({ tool }) => noSuchTool(verdicts('used', `tool:${tool}`), tool, names));
}

/** `hadChance`: whether every part that could have used a mock did run. */
export function mockChecks({ parts, plugin }: Subject, mocks: Mock[], hadChance: boolean): Check[] {
  const servers = partsOf(parts, 'server').flatMap(({ name, url }) => (url ? name : []));
  return mocks.flatMap(({ name, used, problem, stderr }) => {
    const { error } = verdicts('started', `start:${name}`);
    const shown = evidence('stderr', 'Its output', stderr(), 1500);
    if (problem && !used && !plugin)
      return error(`The mock "${name}" under \`start\` is not running. ${problem}`, {
        hint: 'Check its command in crosslab.yaml.',
        evidence: shown,
      });
    if (used !== false || !hadChance || plugin) return [];
    return error(`Nothing uses "${name}" under \`start\`: no HTTP server has that name, and nothing connected to it.`, {
      hint: `${didYouMean(name, servers)}Point the server at it and call a tool that needs it, or take it out of crosslab.yaml.`,
      evidence: shown,
    });
  });
}
