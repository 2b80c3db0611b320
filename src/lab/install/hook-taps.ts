import { posix } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { type Hook, isFunction } from '../../capability/subject.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { digest, shellQuote } from '../../util/text.ts';
import { eventually } from '../../util/waiting.ts';
import type { Firing } from '../evidence/hook-output.ts';

/** Sourced before a hook's command. It records the hook's stdio, variables and exit code, and passes them on unchanged. */
const TAP = `crosslab_dir=$(mktemp -d "$crosslab_tap/XXXXXX")
echo "$crosslab_dir" >>"$crosslab_journal"
[ -e "$crosslab_tap/off" ] && exit 0
cat >"$crosslab_dir/input"
env >"$crosslab_dir/env"
for crosslab_stream in stdin stdout stderr; do
  [ -S /dev/$crosslab_stream ] && echo $crosslab_stream >>"$crosslab_dir/sockets"
done
exec 8>&1 9>&2 <"$crosslab_dir/input" >"$crosslab_dir/stdout" 2>"$crosslab_dir/stderr"
trap 'crosslab_code=$?; echo $crosslab_code >"$crosslab_dir/code"
  cat "$crosslab_dir/stdout" >&8; cat "$crosslab_dir/stderr" >&9; exit $crosslab_code' EXIT
trap 'exit 143' TERM
`;
/** A hook may outlive the agent that started it. */
const LAST_HOOK_MS = 1000;
const START_MS = 600;
const HEARING_MS = 10_000;
/** About as long as a real model takes to answer. */
const ANSWER_MS = 5000;
const RECORDED = ['input', 'env', 'stdout', 'stderr', 'code', 'sockets'];
const SHELLS_OWN = /^(_|PWD|OLDPWD|SHLVL|CROSSLAB_\w+)$/;

/** Agents say next to nothing about hooks, so the lab watches them run. */
export class HookTaps {
  /** A line for each firing of any hook, in the order in which they started. */
  readonly journal: string;
  readonly #sandbox: Sandbox;
  readonly #dirs = new Map<Hook, string>();
  #caughtUp = 0;

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
    this.journal = `${sandbox.paths.lab}/taps/journal`;
  }

  /** Hooks that ask a model or call a server cannot be watched. */
  static canWatch(hook: Hook): boolean {
    return isFunction(hook) || (typeof hook.handler.command === 'string' && hook.handler.shell !== 'powershell');
  }

  /** Makes the folder in which a hook's firings are kept. */
  async logOf(hook: Hook): Promise<string> {
    const dir = `${this.#sandbox.paths.lab}/taps/${digest(hook.file, hook.id, JSON.stringify(hook.handler)).slice(0, 8)}`;
    this.#dirs.set(hook, dir);
    const variables = `crosslab_tap=${shellQuote([dir])} crosslab_journal=${shellQuote([this.journal])}`;
    await this.#sandbox.write(`${dir}/tap.sh`, `${variables}\n${TAP}`);
    return dir;
  }

  /** What stands in for a hook's `command`: the command, word for word, inside the tap. */
  async wrap(hook: Hook, command: string, isCommandLine = hook.handler.args === undefined): Promise<string> {
    const dir = await this.logOf(hook);
    const tap = `. ${shellQuote([`${dir}/tap.sh`])}`;
    if (isCommandLine) return `${tap}; ( ${command}\n)`;
    // With `args`, the command is a program, and the agent starts it with no shell.
    const program = `${this.#sandbox.paths.lab}/bin/crosslab-hook-${posix.basename(dir)}`;
    await this.#sandbox.write(
      program,
      `#!/bin/sh\n${tap}\n( "${command.replace(/["`\\]|\$(?!\{)/g, '\\$&')}" "$@" )\n`,
      0o755,
    );
    return program;
  }

  /** From now on the hook is started, and does nothing. */
  async silence(hook: Hook): Promise<void> {
    await this.#sandbox.write(`${this.#dirs.get(hook)}/off`, '');
  }

  /** How many firings have started. */
  async count(): Promise<number> {
    return (await this.#started()).length;
  }

  /** Waits until the firings from that count on have ended, but no longer than `ms`. */
  async settle(count: number, ms: number): Promise<void> {
    await eventually(
      ms,
      async () => {
        const dirs = (await this.#started()).slice(count);
        const script = 'for dir; do [ -s "$dir/code" ] || [ -e "$dir/../off" ] || exit 1; done';
        return dirs.length === 0 || (await this.#sandbox.run({ argv: ['sh', '-c', script, 'sh', ...dirs] })).code === 0;
      },
      50,
    );
  }

  /** Gives a hook that is about to start the time to start, to end, and to be heeded. */
  async hearOut(): Promise<void> {
    const count = await this.count();
    await eventually(START_MS, async () => (await this.count()) > count);
    await this.settle(Math.max(0, count - this.#dirs.size), HEARING_MS);
    await delay(START_MS / 2);
  }

  /** Gives the hooks that the agent has just set off, and does not wait for, the time to start and to end. */
  async catchUp(): Promise<void> {
    await delay(START_MS / 2);
    await this.settle(this.#caughtUp, ANSWER_MS);
    this.#caughtUp = await this.count();
  }

  /** The hooks that were started from that count on, the silenced ones too. */
  async startedSince(count: number): Promise<Set<Hook>> {
    const dirs = new Set((await this.#started()).slice(count).map(posix.dirname));
    return new Set([...this.#dirs].flatMap(([hook, dir]) => (dirs.has(dir) ? hook : [])));
  }

  /** Each hook's firings from that count on. `env` holds the variables that are no news. */
  async firingsSince(count: number, env: Record<string, string>): Promise<Map<Hook, Firing[]>> {
    await this.settle(count, LAST_HOOK_MS);
    const started = await this.#started();
    const isNews = (line: string) => {
      const [name = '', value] = line.split(/=(.*)/s);
      return value !== undefined && env[name] !== value && !SHELLS_OWN.test(name);
    };
    const firings = new Map<Hook, Firing[]>();
    for (const [hook, dir] of this.#dirs) {
      const own = started.flatMap((path, index) =>
        index >= count && posix.dirname(path) === dir ? { path, index } : [],
      );
      const entries = own.length > 0 ? await this.#sandbox.readTree(dir, 256 * 2 ** 20) : [];
      const texts = new Map(entries.map((entry) => [entry.path, entry.type === 'file' ? entry.data.toString() : '']));
      const read = own.flatMap(({ path, index }) => {
        const [input, added = '', stdout = '', stderr = '', code, sockets] = RECORDED.map((name) =>
          texts.get(`${posix.basename(path)}/${name}`),
        );
        if (input === undefined) return [];
        const news = added.split('\n').filter(isNews).sort().join('\n');
        const firing = { index, input, env: news, stdout, stderr, code: code ? Number(code) : undefined };
        return sockets ? { ...firing, sockets: sockets.trim().split('\n') } : firing;
      });
      firings.set(hook, read);
    }
    return firings;
  }

  async #started(): Promise<string[]> {
    return (await this.#sandbox.read(this.journal))?.toString().split('\n').slice(0, -1) ?? [];
  }
}
