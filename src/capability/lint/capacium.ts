import { asRecord } from '../../util/json.ts';
import { didYouMean } from '../../util/spelling.ts';
import { asText, asTexts, type Document } from '../document.ts';
import { KINDS, membersOf } from '../layouts/capacium.ts';
import { skillFile } from '../parts/skills.ts';
import { parentOf, type Tree } from '../tree.ts';
import { flagger, type LintFindings } from './finding.ts';

const TRANSPORTS = ['stdio', 'sse', 'streamable-http'];

export function* lintCapacium(tree: Tree, manifest: Document): LintFindings {
  const flag = flagger(manifest);
  const { file, fields } = manifest;
  const kind = asText(fields.kind) ?? '';
  if (!KINDS.includes(kind)) {
    const message = kind ? `Capacium has no kind "${kind}".` : `${file} has no kind.`;
    yield flag('manifest-field', ['kind'], message, `${didYouMean(kind, KINDS)}The kinds are ${KINDS.join(', ')}.`);
  }
  if (kind === 'skill' && !skillFile(tree, parentOf(file))) {
    yield flag('manifest-path', ['kind'], `${file} declares a skill, but no SKILL.md is beside it.`, 'Add one.');
  }
  const { transport } = asRecord(fields.mcp);
  if (kind === 'mcp-server' && !TRANSPORTS.includes(asText(transport) ?? '')) {
    const message = 'mcp.transport is missing or unknown, so Capacium takes it for stdio.';
    yield flag('manifest-unknown', ['mcp', 'transport'], message, `Set it to one of ${TRANSPORTS.join(', ')}.`);
  }
  const members = membersOf(tree, manifest);
  if (kind === 'bundle' && members.length === 0) {
    yield flag(
      'manifest-field',
      ['capabilities'],
      'The bundle has no members.',
      'List each under capabilities, with name and source.',
    );
  }
  for (const [index, { source, dir }] of members.entries()) {
    if (dir !== undefined) continue;
    const message = `A member's source, "${source}", is not a folder inside the subject.`;
    yield flag('manifest-path', ['capabilities', index, 'source'], message, "Give its path from the bundle's folder.");
  }
  for (const [runtime, range] of Object.entries(asRecord(fields.runtimes))) {
    if (/^(\*|(>=\s*)?\d+(\.\d+)*)$/.test(asTexts(range)[0]?.trim() ?? '*')) continue;
    const message = `Capacium does not understand the range for ${runtime}, and accepts any version.`;
    yield flag('runtime-range', ['runtimes', runtime], message, 'Write it as *, >=1.2.3 or 1.2.3.');
  }
}
