// What installers are asked to install.
import type { Framework } from '../../agents/registry.ts';

/** The keys of an installer's file. */
export type PackageKind = 'mcp' | 'skill' | 'bundle' | 'hooks' | 'commands' | 'subagents' | 'plugin';
/** What a client can have several of. */
export type ItemKind = 'mcp' | 'skill' | 'hook' | 'command' | 'subagent' | 'plugin';

export interface PackageMember {
  kind: ItemKind;
  name: string;
  /** Its folder inside the package, with a final slash; empty where it is the package. */
  dir: string;
}

export interface Package {
  kind: PackageKind;
  name: string;
  part: string;
  members: PackageMember[];
  /** Set for the kinds of which an installer may bring its own. */
  mayBeOwn?: true;
  /** Set where it does. Whatever is new in the client's places is then the package. */
  isOwn?: boolean;
}

export const TOOL = 'read_field_notes';
export const VARIABLE = { name: 'FIELD_NOTES_MODE', value: 'plain' };
export const SUMMARY = 'Keeps short notes from the field.';
/** The text of the command and the subagent. The user's own have another. */
export const PROMPT_BODY = 'Note the weather first, and then the distance walked.';
export const SKILL_REFERENCE = 'references/layout.md';
/** By its usual name. Every agent with hooks has it, and each start sets it off. */
export const HOOK_EVENT = 'SessionStart';

export const nounOf = (kind: ItemKind): string => (kind === 'mcp' ? 'server' : kind);

function single(kind: PackageKind, item: ItemKind, name: string): Package {
  return { kind, name, part: `${nounOf(item)}:${name}`, members: [{ kind: item, name, dir: '' }] };
}

export const PACKAGES: Package[] = [
  single('mcp', 'mcp', 'field-notes'),
  single('skill', 'skill', 'trail-log'),
  {
    kind: 'bundle',
    name: 'camp-kit',
    part: 'bundle:camp-kit',
    members: [
      { kind: 'mcp', name: 'camp-server', dir: 'servers/camp-server/' },
      { kind: 'skill', name: 'camp-skill', dir: 'skills/camp-skill/' },
    ],
  },
  { ...single('hooks', 'hook', 'gate-check'), mayBeOwn: true },
  { ...single('commands', 'command', 'day-report'), mayBeOwn: true },
  { ...single('subagents', 'subagent', 'path-finder'), mayBeOwn: true },
  {
    kind: 'plugin',
    name: 'hike-pack',
    part: 'plugin:hike-pack',
    mayBeOwn: true,
    members: [
      { kind: 'plugin', name: 'hike-pack', dir: '' },
      { kind: 'mcp', name: 'hike-server', dir: '' },
      { kind: 'skill', name: 'hike-skill', dir: 'skills/hike-skill/' },
      { kind: 'hook', name: 'hike-hook', dir: '' },
      { kind: 'command', name: 'hike-command', dir: '' },
      { kind: 'subagent', name: 'hike-guide', dir: '' },
    ],
  },
];

/** Whether the client is known to have no place for a kind. */
export function isLacking({ lacks = [] }: Framework, kind: ItemKind): boolean {
  return (kind === 'mcp' && lacks.includes('mcp')) || (kind === 'skill' && lacks.includes('skills'));
}
