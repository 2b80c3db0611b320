import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { asList, asText, asTexts, type Document, readDocument } from '../document.ts';
import { toServer } from '../parts/servers.ts';
import { skillAt, skillsBelow } from '../parts/skills.ts';
import type { Server } from '../subject.ts';
import { below, inside, parentOf, type Tree } from '../tree.ts';
import type { Found, Layout } from './layout.ts';

export const CAPACIUM_MANIFESTS = ['capability.yaml', 'capability.yml', 'capability.json', '.skillpkg.json'];
/** Capacium links these into an agent's skills folder. */
export const LINKED_KINDS = ['skill', 'prompt', 'template', 'workflow', 'tool', 'resource'];
export const KINDS = [...LINKED_KINDS, 'mcp-server', 'bundle', 'connector-pack'];

export interface BundleMember {
  name: string;
  source: string;
  /** Undefined if the source is not a folder of the subject. */
  dir: string | undefined;
}

function manifestIn(tree: Tree, dir: string): Document | undefined {
  const file = CAPACIUM_MANIFESTS.map((name) => below(dir, name)).find((path) => tree.isFile(path));
  return file ? readDocument(tree, file) : undefined;
}

export function membersOf(tree: Tree, { file, fields }: Document): BundleMember[] {
  return asList(fields.kind === 'bundle' ? fields.capabilities : []).map((item) => {
    const source = asText(asRecord(item).source) ?? '';
    const dir = source ? inside(parentOf(file), source) : undefined;
    return {
      name: asText(asRecord(item).name) ?? source,
      source,
      dir: dir === undefined || !tree.isDir(dir) ? undefined : dir,
    };
  });
}

/** The root's manifest and those of its members at any depth. A bundle that leads back to itself is read once. */
export function capaciumManifests(tree: Tree): Document[] {
  const dirs = new Set(['']);
  const manifests: Document[] = [];
  for (const dir of dirs) {
    const manifest = manifestIn(tree, dir);
    if (!manifest) continue;
    manifests.push(manifest);
    for (const member of membersOf(tree, manifest)) dirs.add(tree.get(member.dir ?? '')?.path ?? '');
  }
  return manifests;
}

export const capacium: Layout = ({ tree, name }) => {
  const manifests = capaciumManifests(tree);
  if (manifests.length === 0) return undefined;
  const found = manifests.map((manifest) => read(tree, manifest, name));
  return {
    parts: found.flatMap(({ parts }) => parts),
    untested: found.flatMap(({ untested = [] }) => untested),
    runtimes: runtimesOf(manifests),
  };
};

function read(tree: Tree, manifest: Document, rootName: string): Found {
  const dir = parentOf(manifest.file);
  const kind = asText(manifest.fields.kind);
  const name = posix.basename(asText(manifest.fields.name) ?? dir) || rootName;
  const cannot = (reason: string): Found => ({ parts: [], untested: [{ id: `capability:${name}`, reason }] });
  if (kind === 'bundle') return readBundle(tree, manifest, rootName);
  if (kind === 'mcp-server') {
    const server = serverOf(tree, manifest, name);
    return server ? { parts: [server] } : cannot(`${manifest.file} has no mcp.command, and no file suggests one.`);
  }
  if (kind === 'connector-pack') return cannot('Capacium stores a connector-pack and gives it to no agent.');
  const skills = skillAt(tree, dir, rootName);
  if (skills.length) return { parts: skills };
  if (kind && LINKED_KINDS.includes(kind)) {
    return cannot(`Capacium links a ${kind} into the skills folder, where agents load nothing without a SKILL.md.`);
  }
  // At the root this is bad input, not something to skip: lint names the cause.
  if (!dir) return { parts: [] };
  return cannot(
    `${manifest.file} ${manifest.fault ? `cannot be read: ${manifest.fault.message}` : 'has no known kind'}.`,
  );
}

/** Members that have a manifest are read by it; the others are searched for skills. */
function readBundle(tree: Tree, manifest: Document, rootName: string): Found {
  const found: Required<Pick<Found, 'parts' | 'untested'>> = { parts: [], untested: [] };
  for (const { name, source, dir } of membersOf(tree, manifest)) {
    if (dir !== undefined && manifestIn(tree, dir)) continue;
    const skills = dir === undefined ? [] : skillsBelow(tree, dir, rootName);
    const fault = dir === undefined ? 'is not a folder inside the subject' : 'holds no manifest and no skill';
    found.parts.push(...skills);
    if (!skills.length) found.untested.push({ id: `capability:${name}`, reason: `Its source, "${source}", ${fault}.` });
  }
  return found;
}

function serverOf(tree: Tree, { file, fields, lineOf }: Document, name: string): Server | undefined {
  const mcp = asRecord(fields.mcp);
  if (mcp.transport === 'sse' || mcp.transport === 'streamable-http') {
    const url = mcp.url ?? `http://localhost:3000/${name}`;
    return toServer(name, { url: String(asText(url)), transport: mcp.transport }, file, lineOf('mcp'));
  }
  const dir = inside(parentOf(file), asText(fields.entrypoint) ?? '') ?? parentOf(file);
  const anchored = (word: string) => {
    const path = word ? inside(dir, word) : undefined;
    return path !== undefined && tree.get(path) ? below('${PLUGIN_ROOT}', path) : word;
  };
  const written = asText(mcp.command);
  const [command, ...args] = written ? [written, ...asTexts(mcp.args)] : guessCommand(tree, dir, name);
  if (!command) return undefined;
  // Capacium starts the package that it installed, not the published one.
  const from = command === 'uvx' ? args.indexOf('--from') + 1 : 0;
  if (from > 0) args[from] = below('${PLUGIN_ROOT}', dir) + (args[from]?.match(/\[[^\]]{1,200}\]/)?.[0] ?? '');
  const env = Object.entries(asRecord(mcp.env)).map(([key, value]) => [key, asTexts(value)[0] || `\${${key}}`]);
  return toServer(
    name,
    {
      command: command.includes('/') ? anchored(command) : command,
      args: args.map(anchored),
      env: Object.fromEntries(env),
    },
    file,
    lineOf('mcp'),
  );
}

/** From the files that Capacium looks for, in its order. Each command runs the local files, never a download. */
function guessCommand(tree: Tree, dir: string, name: string): string[] {
  const { fields = {} } = readDocument(tree, below(dir, 'package.json')) ?? {};
  const script = [fields.bin, ...Object.values(asRecord(fields.bin)), fields.main].find(asText) ?? 'index.js';
  const guesses: [string, string, string[]][] = [
    ['go.mod', 'go', ['run', '-C', '.', './']],
    ['package.json', 'node', [String(script)]],
    ['pyproject.toml', 'uvx', ['--from', '.', name]],
    ['main.py', 'python3', ['main.py']],
  ];
  const guess = guesses.find(([marker]) => tree.isFile(below(dir, marker)));
  return guess ? [guess[1], ...guess[2]] : [];
}

/** A bare version means at least that one. Where members differ, every range must hold. */
function runtimesOf(manifests: Document[]): Record<string, string> {
  const ranges = new Map<string, Set<string>>();
  for (const [runtime, written] of manifests.flatMap(({ fields }) => Object.entries(asRecord(fields.runtimes)))) {
    const range = (asTexts(written)[0]?.trim() || '*').replace(/^\d/, '>=$&');
    ranges.set(runtime, (ranges.get(runtime) ?? new Set<string>()).add(range));
  }
  return Object.fromEntries([...ranges].map(([runtime, all]) => [runtime, [...all].join(' ')]));
}
