import type { Hook } from '../../capability/subject.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { digest, shellQuote } from '../../util/text.ts';
import type { Firing } from '../evidence/hook-output.ts';

/** Sourced before a hook's command. It records the hook's stdio and exit code, and passes them on unchanged. */
const TAP = `crosslab_dir=$(mktemp -d "$crosslab_tap/XXXXXX")
cat >"$crosslab_dir/input"
exec 8>&1 9>&2 <"$crosslab_dir/input" >"$crosslab_dir/stdout" 2>"$crosslab_dir/stderr"
trap 'crosslab_code=$?; echo $crosslab_code >"$crosslab_dir/code"
  cat "$crosslab_dir/stdout" >&8; cat "$crosslab_dir/stderr" >&9; exit $crosslab_code' EXIT
trap 'exit 143' TERM
`;

/** Agents say next to nothing about hooks, so the lab watches them run. */
export class HookTaps {
  readonly #sandbox: Sandbox;
  readonly #dirs = new Map<Hook, string>();

  constructor(sandbox: Sandbox) {
    this.#sandbox = sandbox;
  }

  /** Only a shell command can be watched. */
  static canWatch({ handler }: Hook): boolean {
    return typeof handler.command === 'string' && handler.args === undefined;
  }

  /** The command, word for word, inside the tap. */
  async wrap(hook: Hook, command: string): Promise<string> {
    const dir = `${this.#sandbox.paths.lab}/taps/${digest(hook.file, hook.id, command).slice(0, 8)}`;
    this.#dirs.set(hook, dir);
    await this.#sandbox.write(`${dir}/tap.sh`, `crosslab_tap=${shellQuote([dir])}\n${TAP}`);
    return `. ${shellQuote([`${dir}/tap.sh`])}; ( ${command}\n)`;
  }

  async firings(hook: Hook): Promise<Firing[]> {
    const dir = this.#dirs.get(hook);
    const entries = dir ? await this.#sandbox.readTree(dir, 64 * 2 ** 20) : [];
    const texts = new Map(
      entries.flatMap((entry) => (entry.type === 'file' ? [[entry.path, entry.data.toString()]] : [])),
    );
    return entries
      .filter(({ type }) => type === 'dir')
      .map(({ path }) => {
        const [input = '', stdout = '', stderr = '', code] = ['input', 'stdout', 'stderr', 'code'].map((name) =>
          texts.get(`${path}/${name}`),
        );
        return { input, stdout, stderr, code: code ? Number(code) : undefined };
      });
  }
}
