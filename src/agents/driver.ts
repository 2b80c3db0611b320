import type { Quirk } from '../capability/lint/rules.ts';
import type { Part, PluginFormat, Subagent } from '../capability/subject.ts';
import type { Scope } from '../install/client-schema.ts';
import type { Call, ModelRequest, OfferedTool } from '../model/dialect.ts';
import type { DialectName } from '../model/dialects/index.ts';
import type { Talk } from '../model/script.ts';
import type { AgentStart, DriverContext, InstalledServer, JsonSetting, Launch } from './context.ts';
import type { HookBehaviour } from './hook-behaviour.ts';
import type { Protocol } from './protocols/protocol.ts';
import type { UiOf } from './ui.ts';

export type * from './context.ts';
export type Ui = UiOf<Driver>;

/** How an agent takes many prompts with one history. */
export type ConversationPlan = ProtocolPlan | ResumePlan;

/** One process takes every prompt. */
export interface ProtocolPlan {
  protocol: Protocol;
  argv(start: AgentStart): string[];
  env?: Record<string, string>;
  /** Set where a server's question to the user reaches the lab. */
  elicits?: true;
  /** The kinds of part that do not work this way, and a sentence that says so. */
  omits?: { kinds: Part['kind'][]; reason: string };
}

/** A process for each prompt: `launch` takes the first, and `resume` each later one. */
export interface ResumePlan {
  resume(launch: Launch): string[];
}

/** A file as it is, and as the model wants it. `path` is absolute, and `before` is undefined for a new file. */
export interface FileChange {
  path: string;
  before: string | undefined;
  after: string;
}

/** A change in which `old`, which the file holds once, becomes `new`. */
export interface FileEdit extends FileChange {
  before: string;
  old: string;
  new: string;
}

/** A slash command as a user gives it. `plugin` is set if the agent got it from one. */
export interface TypedCommand {
  name: string;
  args: string;
  plugin: string | undefined;
}

/** A skill or a subagent as the agent named it to the model. */
export interface Listed {
  name: string;
  description?: string | undefined;
  path?: string | undefined;
  /** A label that the agent puts into a description in place of the author's own words, such as "Use this skill when". */
  label?: string;
  /** Set where the listing shows that it ships with the agent. */
  builtIn?: boolean;
}

/** Says why an agent has no such feature, as a sentence. */
export interface Lacks {
  lacks: string;
  /** Set where its users do have the feature, in its terminal UI. `ui.differs` can give it to the lab too. */
  inUi?: true;
  /** Set where they have it once they are signed in, which the lab never is. */
  withAccount?: true;
}

/** A hook that is a command line, with the agent's names for its event and its tools, and its timeout in the agent's unit. */
export interface PlainHook {
  event: string;
  matcher: string | undefined;
  command: string;
  timeout: number | undefined;
}

/** An entry for the list under `hooks` in the agent's file, or the names that a script may have in its folder. */
export type HookForm = { entry: Record<string, unknown> } | { scriptNames: string[] };

export interface InstalledPlugin {
  name: string;
  format: PluginFormat;
  /** The subject's copy, and the path of its manifest there. */
  dir: string;
  manifest: string | undefined;
  /** Whether the subject's folder is itself a marketplace too. */
  isMarketplace: boolean;
  /** A local marketplace that lists this plugin alone. */
  marketplace: { name: string; dir: string };
  scope: Scope;
  /** What a user would enter for its settings. */
  userConfig: Record<string, string>;
  /** What they would type at each of an extension's questions, in order. */
  answers: string[];
}

/** A local MCP server, as a user gives it to an agent's own command. */
export interface LocalServer {
  name: string;
  command: string;
  args: string[];
  env: Record<string, string>;
}

/** An agent's own commands that write a server into its config, and take one out. Without `remove`, `add` replaces one. */
export interface ServerCommands {
  scopes: Scope[];
  add(server: LocalServer, scope: Scope): string[];
  remove?: ((name: string, scope: Scope) => string[]) | undefined;
}

/** How the releases before a version differ from that version. */
export interface OlderReleases {
  before: string;
  /** Programs that lie elsewhere, as in `crosslab.bin` of the pin. */
  bin?: Record<string, string>;
  /** The fields to replace in the driver of the releases that follow. */
  driver?(newer: Driver): Partial<Driver>;
}

export interface Versions {
  /** The driver's range runs from this release to the pin. */
  oldest: string;
  /** About what one release takes on disk. */
  megabytes: number;
  older?: OlderReleases[];
}

/** All that crosslab knows of one real agent, at its pinned release. A driver does no I/O. */
export interface Driver {
  /** Without this, its range is the pin alone. */
  versions?: Versions;
  dialect: DialectName;
  /** Files, by absolute path, and variables that point the agent at the model and keep it headless and offline. */
  setup(context: DriverContext): { files?: Record<string, string>; env: Record<string, string> };
  /** One headless turn. The first word is a program of the pin. */
  launch(turn: Launch): string[];
  /** A headless turn that takes up the newest session. Only needed where `conversation` does not work that way. */
  resume?: ResumePlan['resume'];
  /** Many prompts, with the same tools approved in advance as in `launch`. */
  conversation: Lacks | ConversationPlan;
  /** Many prompts, with the agent set to ask before it runs a command or changes a file. */
  approvals: Lacks | ConversationPlan;
  /** Its own terminal UI. Without this, it is only run headless. */
  ui?: Ui;
  /** Ways to shorten the agent's start. None may change what it sends. */
  start?: {
    /** For an agent that is a Node script: Node's flags. It also gets a compile cache, on Node 22.8 and later. */
    nodeFlags?: string[];
    /** The variable that tells the agent where to unpack itself. */
    unpackVariable?: string;
  };
  /** Each default that `setup` and `launch` change, and why. Reports show them. */
  overrides: string[];
  /** Hosts that the agent tries to reach by itself, which say nothing about a subject. */
  ownHosts?: RegExp;
  /** The answer to a side request, such as a router's, where plain text will not do or the request offers tools. */
  sideReply?(request: ModelRequest): string | undefined;
  /** For an agent that also tells on stderr what the model did: that stderr, with only its warnings and errors. */
  complaints?(stderr: string): string;
  /** For an agent that hands back a slow call before it has ended: the call that waits for the rest, given such a result. */
  waitFor?(result: string, request: ModelRequest): Call | undefined;
  /** For an agent that wraps each result in words and JSON of its own: the result alone. */
  unwrap?(result: string): { text: string; isError: boolean };
  /** The lint findings that are known to trip this agent, of those that trip only some. */
  quirks: Quirk[];
  /** Files that the agent makes by itself, as `~/…` or from the project. They are never a subject's leftovers. */
  ownFiles?: RegExp;
  shell(command: string, request: ModelRequest): Call;

  files: {
    read(path: string, request: ModelRequest): Call;
    write(change: FileChange, request: ModelRequest): Call;
    edit(edit: FileEdit, request: ModelRequest): Call;
    /** Set where the agent refuses to change a file that the model has not read. */
    readsFirst?: true;
    /** Set where the agent writes no file into a folder that is not there yet. */
    needsFolder?: true;
    /** Matches what the agent answers, in place of the text, when the model already has a file as it is. */
    unchanged?: RegExp;
  };

  skills: {
    listed(request: ModelRequest): Listed[];
    use(skill: Listed, request: ModelRequest): Call;
    /** What a user types to invoke a skill, where that works in a headless turn. */
    typed?(skill: { folder: string; name: string; plugin: string | undefined }): string;
  };

  /** Only for agents that do not simply put MCP tools in the request. */
  tools?: {
    /** Finds them as a model would, through the agent's own tool search. */
    discover(talk: Talk): Promise<OfferedTool[]>;
    call?(tool: OfferedTool, args: Record<string, unknown>, request: ModelRequest): Call;
  };

  /** What it does with MCP beyond tools. What is absent, it lacks. */
  mcp?: {
    readResource?(server: InstalledServer, uri: string, request: ModelRequest): Call;
    /** The slash command that a server's prompt becomes. */
    prompt?(server: InstalledServer, name: string): string;
    /** For an agent that `setup` makes wait for slow servers: what gives it its own wait back. */
    ownWait?: { flags?: string[]; env?: Record<string, string> };
    /** Media that it withholds only because the lab's model cannot be declared to take them. */
    unshown?: ('image' | 'audio')[];
  };

  serverCommands?: ServerCommands;

  /** For an agent that names some of its own tools only, until the model loads them. */
  deferred?: { names(request: ModelRequest): string[]; load(names: string[]): Call };

  hooks:
    | Lacks
    | {
        /** The agent's names for events, where they are not the usual ones. */
        events?: Record<string, string>;
        timeoutUnit: 'seconds' | 'milliseconds';
        /** For an agent that does not keep its hooks in groups under `hooks.<Event>`. */
        form?(hook: PlainHook): HookForm | Lacks;
      };

  /** Absent for an agent that runs no hooks of any kind. */
  hookBehaviour?: HookBehaviour;

  commands:
    | Lacks
    | {
        syntax: 'markdown' | 'toml';
        /** What stands for the arguments in a command's text. */
        placeholder: string;
        /** What a user types. */
        prompt(command: TypedCommand): string;
        /** Only where a headless turn does not take that as its prompt. */
        launch?(command: TypedCommand): string[];
        /** The name that the agent gives a command whose own name is taken. */
        renamed?(name: string, plugin: string | undefined, scope: Scope): string;
        /** For an agent that keeps commands in a list in the user's config: that list, and this command's entry. */
        entry?(command: { name: string; description: string; prompt: string }, context: DriverContext): JsonSetting;
        /** Set by `run` where only the UI expands them: the sentence that says so. */
        onlyInUi?: string;
        /** What may explain a command that a headless run does not expand. */
        hint?: string;
      };

  subagents:
    | (Lacks & {
        /** For an agent that lets the model choose no subagent, yet has one of its own. */
        own?: { name: string; spawn(subagent: Listed, task: string, id: string): Call[] };
      })
    | {
        /** Default: the author's file, as `<name>.md`. */
        file?(subagent: Subagent): { name: string; text?: string };
        /** What a user would have to confirm before the agent takes the file. */
        trust?(context: DriverContext, subagent: Subagent, sha256: string): JsonSetting | undefined;
        listed(request: ModelRequest): Listed[];
        /** The calls that run a subagent to its end, one reply each. */
        spawn(subagent: Listed, task: string, id: string): Call[];
        /** Set where the agent runs with real models' names, so that a subagent's `model` shows in its request. */
        choosesModel?: true;
        /** For an agent that lists no subagents while it has only its own: the plainest of those. */
        unlisted?: string;
        /** How a child ends, where plain text does not end it. */
        finish?: Call;
      };

  plugins?: {
    /** In order of preference. */
    formats: PluginFormat[];
    /** Kinds of part that this mechanism never loads, with the reason. */
    omits?: Partial<Record<'hook' | 'command' | 'subagent', string>>;
    scopes: Scope[];
    /** `creates` is a folder that must exist afterwards, for agents whose command can exit 0 with nothing done. `input` is typed into the last command. `copyTo` is for an agent whose users copy the plugin to a folder. */
    install(
      plugin: InstalledPlugin,
      context: DriverContext,
    ): { commands?: string[][]; settings?: JsonSetting[]; creates?: string; input?: string; copyTo?: string };
    /** For an agent that makes up a plugin's name: the command whose output `remove` is given. */
    list?: string[];
    remove(plugin: InstalledPlugin, listing: string): string[][];
  };
}
