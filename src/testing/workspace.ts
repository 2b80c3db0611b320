import type { Sandbox } from '../sandbox/sandbox.ts';

export interface CommandResult {
  /** Null if a signal ended it. */
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** A sandbox's project and home. A path is relative to the project, or starts with `~/`. */
export class Workspace {
  readonly #sandbox: Sandbox;
  /** Variables for commands, and in a lab for the agent too. */
  readonly env: Record<string, string>;

  constructor(sandbox: Sandbox, env: Record<string, string>) {
    this.#sandbox = sandbox;
    this.env = env;
  }

  /** The absolute path, as programs in the sandbox see it. */
  resolve(path: string): string {
    return this.#sandbox.resolve(path);
  }

  /** Makes missing folders. A file that starts with `#!` is made executable. */
  write(path: string, content: string | Uint8Array): Promise<void> {
    const data = Buffer.from(content);
    return this.#sandbox.write(this.resolve(path), data, data.toString('utf8', 0, 2) === '#!' ? 0o755 : undefined);
  }

  /** Undefined if there is no such file. */
  async read(path: string): Promise<string | undefined> {
    return (await this.#sandbox.read(this.resolve(path)))?.toString();
  }

  /** True for a file, a folder or a link, even a broken one. */
  async exists(path: string): Promise<boolean> {
    const { code } = await this.#sandbox.run({ argv: ['sh', '-c', '[ -e "$0" ] || [ -L "$0" ]', this.resolve(path)] });
    return code === 0;
  }

  /** Runs a command in bash, in the project. It stops at the first line that fails. No agent takes part. */
  async run(command: string, options: { stdin?: string | undefined } = {}): Promise<CommandResult> {
    const argv = ['bash', '-e', '-c', command];
    const { code, stdout, stderr } = await this.#sandbox.run({ argv, env: this.env, input: options.stdin });
    return { exitCode: code, stdout, stderr };
  }
}
