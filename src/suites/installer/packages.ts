// What installers are asked to install. Each package describes itself in every common way.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Entry } from '../../worker/protocol.ts';
import { ASSETS } from './spec.ts';

export type PackageKind = 'mcp' | 'skill' | 'bundle';

export interface PackageMember {
  kind: 'mcp' | 'skill';
  name: string;
  /** Its folder inside the package, with a final slash; empty where it is the package. */
  dir: string;
}

export interface Package {
  kind: PackageKind;
  name: string;
  part: string;
  members: PackageMember[];
}

export const SERVER_FILE = 'server.cjs';
export const TOOL = 'read_field_notes';
export const VARIABLE = { name: 'FIELD_NOTES_MODE', value: 'plain' };
export const SKILL_SUMMARY = 'Keeps short notes from the field.';
export const SKILL_REFERENCE = 'references/layout.md';

export const PACKAGES: Package[] = [
  {
    kind: 'mcp',
    name: 'field-notes',
    part: 'server:field-notes',
    members: [{ kind: 'mcp', name: 'field-notes', dir: '' }],
  },
  {
    kind: 'skill',
    name: 'trail-log',
    part: 'skill:trail-log',
    members: [{ kind: 'skill', name: 'trail-log', dir: '' }],
  },
  {
    kind: 'bundle',
    name: 'camp-kit',
    part: 'bundle:camp-kit',
    members: [
      { kind: 'mcp', name: 'camp-server', dir: 'servers/camp-server/' },
      { kind: 'skill', name: 'camp-skill', dir: 'skills/camp-skill/' },
    ],
  },
];

/** The field of a framework that has the places for a kind. */
export function fieldOf(kind: PackageMember['kind']): 'mcp' | 'skills' {
  return kind === 'mcp' ? 'mcp' : 'skills';
}

export function file(path: string, text: string, mode = 0o644): Entry {
  return { path, type: 'file', mode, data: Buffer.from(text) };
}

export function skillText(name: string, description: string): string {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\nWrite one line for each thing that happened.\n`;
}

let serverSource: string | undefined;

export function serverProgram(path: string): Entry {
  serverSource ??= readFileSync(join(ASSETS, SERVER_FILE), 'utf8');
  return file(path, serverSource, 0o755);
}

function manifest(dir: string, kind: string, name: string, rest = {}): Entry {
  return file(
    `${dir}capability.yaml`,
    stringify({ kind, name, version: '1.0.0', description: SKILL_SUMMARY, ...rest }),
  );
}

function memberFiles({ kind, name, dir }: PackageMember): Entry[] {
  if (kind === 'skill') {
    return [
      file(`${dir}SKILL.md`, skillText(name, SKILL_SUMMARY)),
      file(dir + SKILL_REFERENCE, 'The date first, then the place.\n'),
      manifest(dir, 'skill', name),
    ];
  }
  const launch = { command: 'node', args: [SERVER_FILE], env: { [VARIABLE.name]: VARIABLE.value } };
  return [
    serverProgram(dir + SERVER_FILE),
    file(`${dir}.mcp.json`, `${JSON.stringify({ mcpServers: { [name]: launch } }, null, 2)}\n`),
    manifest(dir, 'mcp-server', name, { mcp: { transport: 'stdio', ...launch } }),
  ];
}

export function packageFiles({ kind, name, members }: Package): Entry[] {
  const capabilities = members.map((member) => ({ name: member.name, source: `./${member.dir.slice(0, -1)}` }));
  return [...members.flatMap(memberFiles), ...(kind === 'bundle' ? [manifest('', kind, name, { capabilities })] : [])];
}
