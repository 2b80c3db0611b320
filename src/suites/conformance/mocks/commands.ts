/** The mock commands are shell scripts that print a prepared file, so that a benchmark times the plugin and not them. */

import type { Sandbox } from '../../../sandbox/sandbox.ts';
import { shellQuote } from '../../../util/text.ts';
import type { Entry } from '../../../worker/protocol.ts';
import { renderStream } from './dialects.ts';
import {
  DEFAULT_STREAM,
  MOCK_COMMANDS,
  type MockCommand,
  type Play,
  SLOW_CHUNK_MS,
  SLOW_STREAM,
  STREAM_NAMES,
  stepsOf,
} from './streams.ts';

export const streamsDir = (sandbox: Sandbox) => `${sandbox.paths.lab}/mock-streams`;

export function streamFiles(): Entry[] {
  return MOCK_COMMANDS.flatMap((mock) =>
    STREAM_NAMES.map(
      (stream): Entry => ({ path: `${mock}-${stream}`, type: 'file', data: Buffer.from(renderStream(mock, stream)) }),
    ),
  );
}

export async function installStreams(sandbox: Sandbox): Promise<void> {
  await sandbox.writeTree(streamsDir(sandbox), streamFiles());
}

/** Each use appends four NUL-ended fields to `log`, and the slow stream appends them again when it reaches its end. */
export function mockScript(mock: MockCommand, streams: string, log: string): string {
  return `#!/bin/sh
PATH=/usr/bin:/bin:$PATH
case $MOCK_SCENARIO in
  ${STREAM_NAMES.join('|')}) stream=$MOCK_SCENARIO ;;
  *) stream=${DEFAULT_STREAM} ;;
esac
file=${shellQuote([streams])}/${mock}-$stream
args=$*
record() { printf '%s\\000' "$1" ${mock} "$stream" "$args" >>${shellQuote([log])}; }
record start
if [ "$stream" != ${SLOW_STREAM} ]; then
  # Holds stdin open for a moment, or a plugin that writes its prompt there would race our exit and get EPIPE.
  { sleep 1 <&3 >/dev/null 2>&1 & } 3<&0
  exec cat "$file"
fi
while IFS= read -r line; do
  printf '%s\\n' "$line" || exit
  sleep ${SLOW_CHUNK_MS / 1000}
done <"$file"
record end
`;
}

export function parsePlays(log: string): Play[] {
  const records = [...log.matchAll(/(start|end)\0(\w+)\0([\w-]+)\0([^\0]*)\0/g)];
  const slowEnded = records.some(([, event]) => event === 'end');
  return records.flatMap(([, event, name, stream = '', args = '']) => {
    const mock = MOCK_COMMANDS.find((command) => command === name);
    if (event !== 'start' || !mock) return [];
    return { mock, stream, steps: stepsOf(mock, stream), args, finished: stream !== SLOW_STREAM || slowEnded };
  });
}
