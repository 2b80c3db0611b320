// The files of crosslab's packages. Each describes itself in every common way.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as toml from 'smol-toml';
import * as yaml from 'yaml';
import type { Subagent } from '../../capability/subject.ts';
import { shellQuote } from '../../util/text.ts';
import type { Entry } from '../../worker/protocol.ts';
import type { HomeSetup } from './homes.ts';
import { HOOK_EVENT, type PackageMember, PROMPT_BODY, SKILL_REFERENCE, SUMMARY, VARIABLE } from './packages.ts';
import type { Client } from './places.ts';
import { ASSETS } from './spec.ts';

const SERVER_FILE = 'server.cjs';
const ABOUT = { version: '1.0.0', description: SUMMARY };

export function file(path: string, text: string, mode = 0o644): Entry {
  return { path, type: 'file', mode, data: Buffer.from(text) };
}

const jsonFile = (path: string, data: object) => file(path, `${JSON.stringify(data, null, 2)}\n`);

export function markdown(name: string, description: string, body = 'Write one line for each thing that happened.') {
  return `---\nname: ${name}\ndescription: ${description}\n---\n\n${body}\n`;
}

export function subagentOf(name: string, body: string): Subagent {
  return { kind: 'subagent', id: name, file: '', formats: [], name, description: SUMMARY, body };
}

/** The file of a command or a subagent, in the client's own form. */
export function promptFile({ framework, driver }: Client, kind: 'command' | 'subagent', name: string, body: string) {
  const [ending = '.md'] = framework[`${kind}s`]?.endings ?? [];
  const usual = { name: name + ending, text: markdown(name, SUMMARY, body) };
  if (kind === 'command')
    return ending === '.toml' ? { ...usual, text: toml.stringify({ description: SUMMARY, prompt: body }) } : usual;
  const own = driver && 'file' in driver.subagents ? driver.subagents.file?.(subagentOf(name, body)) : undefined;
  return { name: own?.name ?? usual.name, text: own?.text ?? usual.text };
}

/** A plugin's manifests: the one that most agents take, and the client's own. */
export function pluginManifests({ framework }: Client, name: string): Entry[] {
  const paths = new Set(['.claude-plugin/plugin.json', framework.manifest ?? []].flat());
  return [...paths].map((path) => jsonFile(path, { name, ...ABOUT }));
}

/** The file that crosslab's hook makes when it runs. */
export const hookTrace = ({ programs }: HomeSetup): string => `${programs.hook}.ran`;

const hookProgram = (path: string, setting: HomeSetup) =>
  file(path, `#!/bin/sh\n: > ${shellQuote([hookTrace(setting)])}\n`, 0o755);

let serverSource: string | undefined;

function serverProgram(path: string): Entry {
  serverSource ??= readFileSync(join(ASSETS, SERVER_FILE), 'utf8');
  return file(path, serverSource, 0o755);
}

function capability(dir: string, kind: string, name: string, rest = {}): Entry {
  return file(`${dir}capability.yaml`, yaml.stringify({ kind, name, ...ABOUT, ...rest }));
}

function serverFiles({ name, dir }: PackageMember, { package: it, programs }: HomeSetup): Entry[] {
  // Agents differ in how a plugin names its own folder.
  const args = [it.kind === 'plugin' ? programs.server : SERVER_FILE];
  const launch = { command: 'node', args, env: { [VARIABLE.name]: VARIABLE.value } };
  const entry = jsonFile(`${dir}.mcp.json`, { mcpServers: { [name]: launch } });
  if (it.kind === 'plugin') return [entry];
  const described = capability(dir, 'mcp-server', name, { mcp: { transport: 'stdio', ...launch } });
  return [serverProgram(dir + SERVER_FILE), entry, described];
}

function memberFiles(member: PackageMember, setting: HomeSetup): Entry[] {
  const { kind, name, dir } = member;
  switch (kind) {
    case 'mcp':
      return serverFiles(member, setting);
    case 'skill':
      return [
        file(`${dir}SKILL.md`, markdown(name, SUMMARY)),
        file(dir + SKILL_REFERENCE, 'The date first, then the place.\n'),
        capability(dir, 'skill', name),
      ];
    case 'hook': {
      const hooks = { [HOOK_EVENT]: [{ hooks: [{ type: 'command', command: setting.programs.hook }] }] };
      return [hookProgram(`hooks/${name}.sh`, setting), jsonFile('hooks/hooks.json', { hooks })];
    }
    case 'plugin': {
      const marketplace = { name, owner: { name }, plugins: [{ name, source: './' }] };
      return [...pluginManifests(setting, name), jsonFile('.claude-plugin/marketplace.json', marketplace)];
    }
    default: {
      const folder = kind === 'command' ? 'commands' : 'agents';
      const own = promptFile(setting, kind, name, PROMPT_BODY);
      const inOwnForm = own.name.endsWith('.md') ? [] : [file(`${folder}/${own.name}`, own.text)];
      return [file(`${folder}/${name}.md`, markdown(name, SUMMARY, PROMPT_BODY)), ...inOwnForm];
    }
  }
}

/** The package and its programs, by absolute paths. */
export function packageFiles(setting: HomeSetup): Entry[] {
  const { source, programs } = setting;
  const { kind, name, members } = setting.package;
  const capabilities = members.map((member) => ({ name: member.name, source: `./${member.dir.slice(0, -1)}` }));
  const has = (wanted: string) => members.some((member) => member.kind === wanted);
  const inside = [
    ...members.flatMap((member) => memberFiles(member, setting)),
    ...(kind === 'bundle' ? [capability('', kind, name, { capabilities })] : []),
  ];
  return [
    ...(has('mcp') ? [serverProgram(programs.server)] : []),
    ...(has('hook') ? [hookProgram(programs.hook, setting)] : []),
    ...inside.map((entry) => ({ ...entry, path: `${source}/${entry.path}` })),
  ];
}
