import { validateHeaderName, validateHeaderValue } from 'node:http';
import { LabError, messageOf } from '../../contract/errors.ts';
import type { ToolCall } from '../../mcp/calls.ts';
import { isRecord } from '../../util/json.ts';
import { HIDDEN } from '../../util/redact.ts';
import { flagsOf } from '../../util/text.ts';
import { commandTarget, type ProbeTarget, urlTarget } from './target.ts';

const USAGE = 'Write one of: crosslab probe -- COMMAND..., crosslab probe URL, crosslab probe FOLDER.';

export interface ProbeFlags {
  header?: string[];
  call?: string;
  args?: string;
  server?: string;
  plugin?: string;
  sandbox?: string;
  timeout?: number;
}

/** `operands` are the words before `--`, and `command` those after it. */
export async function targetsOf(
  operands: string[],
  command: string[] | undefined,
  flags: ProbeFlags,
  cwd: string,
): Promise<ProbeTarget[]> {
  const [operand = ''] = operands;
  if (operands.length + (command ? 1 : 0) !== 1)
    throw new LabError(
      operands.length > 0 ? 'probe takes one URL or folder, or a command after --.' : 'There is nothing to probe.',
      USAGE,
    );
  const call = parseCall(flags);
  const calls = call && [call];
  const headers = parseHeaders(flags.header ?? []);
  if (command) {
    refuse(flags, ['header', 'server', 'plugin'], 'a command');
    return [{ ...commandTarget(command, cwd), calls }];
  }
  if (/^[a-z]+:\/\//i.test(operand)) {
    refuse(flags, ['sandbox', 'server', 'plugin'], 'a URL');
    return [{ ...urlTarget(operand, headers, cwd), calls }];
  }
  if (/^(localhost|[\d.]+|\[[\da-f:]+\]):\d+(\/|$)/.test(operand))
    throw new LabError('The URL has no scheme.', 'Put http:// in front.');
  return (await import('./subject-targets.ts')).subjectTargets(operand, { ...flags, call, headers });
}

export function rerunFlags({ sandbox, timeout, call, args, header = [] }: ProbeFlags): string[] {
  const names = Object.keys(parseHeaders(header));
  return flagsOf({ sandbox, timeout, call, args, header: names.map((name) => `${name}: ${HIDDEN}`) });
}

function refuse(flags: ProbeFlags, names: (keyof ProbeFlags)[], what: string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new LabError(`--${given} does not apply to ${what}.`, 'Leave it out.');
}

/** No message quotes a header, since it may be a credential. */
function parseHeaders(lines: string[]): Record<string, string> {
  const entries = lines.map((line, index) => {
    const [, name = '', value = ''] = /^([^:]*):(.*)$/s.exec(line)?.map((part) => part.trim()) ?? [];
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new LabError(
        `--header number ${index + 1} is no valid HTTP header.`,
        'Write it as --header "Name: value", on one line.',
      );
    }
    return [name, value];
  });
  return Object.fromEntries(entries);
}

function parseCall({ call, args }: ProbeFlags): ToolCall | undefined {
  if (call === undefined && args === undefined) return undefined;
  if (!call) throw new LabError('No tool is named to call.', 'Write it as --call TOOL --args JSON.');
  const hint = `Write it as --args '{"name": "value"}'.`;
  let parsed: unknown;
  try {
    parsed = JSON.parse(args ?? '{}');
    JSON.stringify(parsed); // Throws if it is nested too deeply to be sent.
  } catch (error) {
    throw new LabError(`--args is not usable JSON: ${messageOf(error)}`, hint);
  }
  if (!isRecord(parsed)) throw new LabError('--args is not a JSON object.', hint);
  return { tool: call, args: parsed };
}
