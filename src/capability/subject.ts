import type { SourceEntry } from '../util/content.ts';
import type { Config } from './config.ts';
import type { Release } from './repository/release.ts';

/** The packaging formats that some agent installs by a mechanism of its own. */
export const PLUGIN_FORMATS = [
  'claude-plugin',
  'codex-plugin',
  'agent-plugin',
  'gemini-extension',
  'qwen-extension',
  'npm-package',
  'opencode-plugin',
] as const;
export type PluginFormat = (typeof PLUGIN_FORMATS)[number];

interface PartBase {
  /** As reports name it, such as `skill:pdf`. Unique among the parts of one format. */
  id: string;
  /** The file that declares it, relative to the subject's root, with `/` between names. */
  file: string;
  line?: number;
  /** The formats whose manifest, or whose conventions, include this part. Empty if none does. */
  formats: PluginFormat[];
  /** Set for a part of a build, or from an installer: where its file lies for the agent, as `~/…` or from the project. */
  place?: string;
}

/** Read as leniently as the most lenient agent would: what is wrong with it is for agents and lint to say. */
export interface Skill extends PartBase {
  kind: 'skill';
  /** The folder's name. */
  folder: string;
  /** Relative to the root; empty when the root is the skill. */
  dir: string;
  name: string | undefined;
  description: string | undefined;
  body: string;
  /** It sets `disable-model-invocation`, so only a user may invoke it. */
  hidden: boolean;
  /** The keys of its frontmatter. */
  keys: string[];
  /** It has `paths`, so some agents list it only once a matching file is touched. */
  conditional: boolean;
}

/** Placeholders such as `${CLAUDE_PLUGIN_ROOT}` are left as the author wrote them. */
export interface Server extends PartBase {
  kind: 'server';
  name: string;
  transport: 'stdio' | 'http' | 'sse';
  command?: string;
  args: string[];
  env: Record<string, string>;
  cwd?: string;
  url?: string;
  headers: Record<string, string>;
  /** Where its entry is, if its file is JSON or has a `place`. */
  path?: (string | number)[];
  /** Set where its file describes a package, and crosslab made the entry from that. */
  derived?: true;
  /** Set where it is to run as its users would get it from this repository. */
  release?: Release;
  /** The user's Python, where crosslab chose it to start the server. */
  interpreter?: string;
  /** The command that starts it, where a manifest gives one for an HTTP server. */
  start?: string[];
}

/** One handler. Its id is `hook:<event>`, and `hook:<event>#2` for the event's second. */
export interface Hook extends PartBase {
  kind: 'hook';
  event: string;
  matcher: string | undefined;
  /** The handler as written: `type`, `command`, `timeout` and the rest. */
  handler: Record<string, unknown>;
  /** Where the handler is in its JSON file or its frontmatter. Empty for a function in a plugin's script. */
  path: (string | number)[];
  /** The id of the skill or subagent in whose frontmatter it is. */
  owner?: string;
}

export interface SlashCommand extends PartBase {
  kind: 'command';
  /** With `:` for subfolders, such as `git:commit`. */
  name: string;
  syntax: 'markdown' | 'toml';
  /** Set where its text stands in a manifest, and it has no file of its own. */
  inline?: true;
  description: string | undefined;
  body: string;
}

export interface Subagent extends PartBase {
  kind: 'subagent';
  name: string;
  description: string | undefined;
  body: string;
  /** Set if its frontmatter has hooks. */
  hasHooks?: true;
  /** What its frontmatter asks for. Without `tools` it is to get them all. */
  wants?: { tools: string[] | undefined; denied: string[]; skills: string[]; model: string | undefined };
}

export interface Instructions extends PartBase {
  kind: 'instructions';
  body: string;
  /** The files that it brings in with `@path`, and their text. */
  imports: { file: string; body: string }[];
}

export type Part = Skill | Server | Hook | SlashCommand | Subagent | Instructions;

export interface Manifest {
  format: PluginFormat;
  /** The plugin's name in this format. */
  name: string;
  /** Absent for a plugin that has only the conventional folders, or only a marketplace entry. */
  file?: string;
  /** Its entry in the marketplace that it came from, as written. */
  marketplaceEntry?: Record<string, unknown>;
  /** The settings that it asks its user for, with their defaults. */
  userConfig?: Record<string, string | undefined>;
  /** The variables that an extension asks its user for when it is installed. */
  settings?: string[];
}

/** A file or folder of the subject that goes in whole. `to` is `~/…`, or from the project. */
export interface Copy {
  from: string;
  to: string;
  /** Set for what is no part of the build, and goes along since the build's commands may need it. */
  along?: true;
}

/** The author's own commands. Each is a program and its arguments. */
export interface AuthorsCommands {
  install: string[][];
  remove: string[][];
  cwd: 'subject' | 'project';
}

/** What one framework gets in place of the subject's own contents. */
export interface Build extends Omit<Subject, 'name' | 'plugin' | 'config' | 'builds' | 'otherFiles'> {
  /** Whether crosslab.yaml asks for it. */
  stated: boolean;
}

/** A file that is meant for some agent. It is listed as untested unless a framework of the run gets it. */
export interface AgentFile {
  /** From the folder that the user named. */
  file: string;
  /** Absolute, on the host. */
  path: string;
  /** Why it is left out, and how to have it tested. */
  explain(): { reason: string; hint: string };
  /** Set if it cannot be parsed. */
  fault?: { message: string; line: number };
}

export interface Subject {
  /** For reports: the folder's name, or `<marketplace>/<entry>`. */
  name: string;
  /** Absolute, on the host. */
  root: string;
  /** The marketplace entry that `--plugin` selects it by. */
  plugin?: string;
  /** The author's bytes, without `.git`, report folders and anything outside the root. */
  files: SourceEntry[];
  parts: Part[];
  manifests: Manifest[];
  /** Programs that it says it needs, with their version ranges. */
  runtimes: Record<string, string>;
  /** What it holds that the lab cannot test, such as a remote marketplace entry. Each becomes a `skip`. */
  untested: { id: string; reason: string; unsupported?: true }[];
  /** How it was read: what was taken for what, and what was left out, such as a link that leads outside. */
  notes: string[];
  /** Files and folders outside it that its servers are started with. A sandbox is shown them, read-only. */
  hostPaths?: string[];
  config: Config;
  /** The folder that the user named, where it has builds. It may lie above `root`. */
  checkout?: string;
  /** By a framework's id. */
  builds?: Record<string, Build>;
  /** The files for agents that are no part of it, but may be of a build. */
  otherFiles?: AgentFile[];
  /** In a build: what is copied for the parts that have a `place`. */
  copies?: Copy[];
  /** In a build: the commands that install it. Its parts are known only once they have run. */
  installer?: AuthorsCommands;
  /** In a build: the programs of the subject's package.json, by name, which its users have on their PATH. */
  programs?: Record<string, string>;
  /** After an installer: what reports call each part's file. */
  origins?: Record<string, string>;
}

export function partsOf<Kind extends Part['kind']>(parts: Part[], kind: Kind): Extract<Part, { kind: Kind }>[] {
  return parts.filter((part): part is Extract<Part, { kind: Kind }> => part.kind === kind);
}

/** Whether a hook is a function in a plugin's script, and no handler in a config. */
export function isFunction({ handler }: Hook): boolean {
  return handler.type === 'function';
}
