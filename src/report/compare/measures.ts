/** Changes to tools' schemas and to the size of the prompt. They are told, and decide nothing. */
import type { Cell, ToolSummary } from '../../contract/report.ts';
import { grouped, listOf, plural } from '../../util/text.ts';
import type { PartChange } from './parts.ts';

type Parameter = ToolSummary['parameters'][number];

const NAMED = 8;

export function promptChange({ promptChars: before }: Cell, { promptChars: after }: Cell): PartChange[] {
  if (before === undefined || after === undefined || before === after) return [];
  const difference = `${grouped(Math.abs(after - before))} ${after > before ? 'more' : 'fewer'}`;
  const message = `It adds ${plural(after, 'character')} to the first request: ${difference} than the ${grouped(before)} before.`;
  return [{ kind: 'prompt', direction: 'neutral', part: 'cell', checks: [], message }];
}

export function schemaChanges(old: Cell, now: Cell): PartChange[] {
  const known = new Map(old.tools?.map((tool) => [tool.part, tool]));
  return (now.tools ?? []).flatMap((tool) => {
    const was = known.get(tool.part);
    const message = was ? differences(was, tool).join(' ') : '';
    return message ? { kind: 'schema', direction: 'neutral', part: tool.part, checks: [], message } : [];
  });
}

function differences(was: ToolSummary, is: ToolSummary): string[] {
  const found = was.digest === is.digest ? [] : [ofParameters(was.parameters, is.parameters)];
  if (was.descriptionDigest !== is.descriptionDigest) found.push('Its description changed.');
  if (found.length === 0 && was.offeredDigest && is.offeredDigest && was.offeredDigest !== is.offeredDigest)
    found.push('The server declares the same schema, and the agent offers it to the model differently.');
  return found;
}

function ofParameters(was: Parameter[], is: Parameter[]): string {
  const old = new Map(was.map((parameter) => [parameter.name, parameter]));
  const names = new Set(is.map(({ name }) => name));
  const found = [
    ...was.flatMap(({ name }) => (names.has(name) ? [] : `\`${name}\` is gone`)),
    ...is.flatMap((parameter) => ofParameter(old.get(parameter.name), parameter)),
  ];
  return found.length > 0 ? `Parameters: ${listOf(found, NAMED)}.` : 'Its schema changed.';
}

function ofParameter(was: Parameter | undefined, is: Parameter): string[] {
  const [name, need] = [`\`${is.name}\``, is.required ? 'required' : 'optional'];
  if (!was) return [`${name} is new and ${need}`];
  const found = was.required === is.required ? [] : [`${name} is now ${need}`];
  if (was.takes !== is.takes) found.push(`${name} takes ${is.takes} in place of ${was.takes}`);
  else if (was.digest !== is.digest) found.push(`${name} has other values, bounds, fields or wording`);
  return found;
}
