import { realpathSync } from 'node:fs';
import { commandName, sandboxedCommand } from '../../capability/command.ts';
import type { ExpectedFailure } from '../../contract/case.ts';
import { LabError } from '../../contract/errors.ts';
import type { Progress } from '../../contract/events.ts';
import type { Check } from '../../contract/report.ts';
import type { ServerSpec } from '../../install/servers.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { entryProblem } from '../../mcp/connect.ts';
import type { Backend } from '../../sandbox/backend.ts';
import { HIDDEN } from '../../util/redact.ts';
import { shellQuote } from '../../util/text.ts';
import type { ProbeCall } from './interview.ts';

/** Where a server is about to run. */
export interface ServerPlace {
  /** The target's folder, or its copy in a sandbox. */
  root: string;
  data: string;
  /** An empty folder that stands for the user's project. */
  emptyProject?: string | undefined;
  env: Record<string, string | undefined>;
}

export type StagedFolder = Pick<PreparedSubject, 'stage' | 'failure' | 'review'>;

/** One server to probe, however the user named it. */
export interface ProbeTarget {
  subject: string;
  /** What selects it on the command line. */
  words: string[];
  /** Its folder on this machine. */
  root: string;
  /** Set for a server that exists only once it has been packed or unpacked, which never happens on this machine. */
  needsSandbox?: boolean;
  /** What a sandbox must be shown of this machine. */
  hostPaths?: string[] | undefined;
  /** Gets the folder ready for a sandbox. */
  prepare?(backend: Backend, progress: Progress, signal: AbortSignal): Promise<StagedFolder>;
  server(place: ServerPlace): ServerSpec;
  /** Set for a server that a subject declares, whose name is then the author's. */
  declared?: Check['location'];
  /** Starts an HTTP server first. */
  start?: ((place: ServerPlace) => string[]) | undefined;
  /** Variables to fall back on. */
  env?: Record<string, string>;
  /** How its folder was read. */
  notes?: string[];
  /** Those in its folder. */
  secrets?: string[];
  calls?: ProbeCall[] | undefined;
  expectedFailures?: ExpectedFailure[];
}

export function commandTarget(argv: string[], cwd: string): ProbeTarget {
  if (!argv[0]) throw new LabError('There is no command after --.', 'Write it as: crosslab probe -- node server.js');
  const name = commandName(argv);
  const notes: string[] = [];
  return {
    notes,
    subject: shellQuote(argv),
    words: ['--', ...argv],
    root: cwd,
    hostPaths: sandboxedCommand(argv, cwd, cwd).hostPaths,
    async prepare() {
      const { readForCommand } = await import('../../capability/ignored/copies.ts');
      const { files, notes: onCopy } = readForCommand(realpathSync.native(cwd), cwd, argv);
      notes.push(...onCopy);
      return {
        failure: undefined,
        stage: (sandbox) => sandbox.writeTree(sandbox.paths.project, files).then(() => sandbox.paths.project),
      };
    },
    server({ root }) {
      const [command, ...args] = root === cwd ? argv : sandboxedCommand(argv, cwd, root).argv;
      return { name, transport: 'stdio', command, args, env: {}, headers: {} };
    },
  };
}

export function urlTarget(url: string, headers: Record<string, string>, cwd: string): ProbeTarget {
  const server: ServerSpec = { name: '', transport: 'http', url, headers, args: [], env: {} };
  if (entryProblem(server))
    throw new LabError('The URL is not a valid http or https URL.', 'Write it as http://localhost:3000/mcp.');
  const shown = url.replace(/(?<=\/\/)[^/?#]*@/, `${HIDDEN}@`).replace(/(?<=[?&][^=&]*=)[^&#]+/g, HIDDEN);
  const name = new URL(url).hostname;
  return { subject: shown, words: [shown], root: cwd, server: () => ({ ...server, name }) };
}
