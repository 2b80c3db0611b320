import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { Sandbox } from '../../../sandbox/sandbox.ts';
import type { Entry } from '../../../worker/protocol.ts';
import { mockScript, parsePlays, streamsDir } from './commands.ts';
import { openAiServer } from './openai.ts';
import { DEFAULT_STREAM, MOCK_COMMANDS, type Play } from './streams.ts';

const DUMMY_KEY = 'crosslab-dummy-key';

export interface Mocks {
  /** What points a provider at them. */
  env: Record<string, string>;
  /** Every use of them so far. */
  plays(): Promise<Play[]>;
  /** Whether the server is in the middle of a response. */
  streaming(): boolean;
}

/** The four commands and the server, for one launch alone, so that what they record is about that launch. */
export async function injectMocks(sandbox: Sandbox, stream: string | undefined): Promise<Mocks> {
  const dir = `${sandbox.paths.lab}/mocks/${randomUUID()}`;
  const log = `${dir}/plays`;
  const scripts = MOCK_COMMANDS.map(
    (mock): Entry => ({
      path: mock,
      type: 'file',
      mode: 0o755,
      data: Buffer.from(mockScript(mock, streamsDir(sandbox), log)),
    }),
  );
  const served: Play[] = [];
  const server = openAiServer(stream ?? DEFAULT_STREAM, served);
  const open = new Set<ServerResponse>();
  server.on('request', (_, response) => open.add(response.once('close', () => open.delete(response))));
  const [port] = await Promise.all([
    sandbox.listen((socket) => server.emit('connection', socket)),
    sandbox.writeTree(dir, scripts),
  ]);
  const url = `http://127.0.0.1:${port}/v1`;
  return {
    env: {
      ...Object.fromEntries(MOCK_COMMANDS.map((mock) => [`${mock.toUpperCase()}_BIN`, `${dir}/${mock}`])),
      ...(stream && { MOCK_SCENARIO: stream }),
      PATH: `${dir}:${sandbox.env.PATH}`,
      OPENAI_BASE_URL: url,
      OLLAMA_BASE_URL: url,
      OPENAI_API_KEY: DUMMY_KEY,
      OLLAMA_API_KEY: DUMMY_KEY,
      ANIMUS_TESTKIT: '1',
    },
    plays: async () => [...parsePlays(String((await sandbox.read(log)) ?? '')), ...served],
    streaming: () => open.size > 0,
  };
}
