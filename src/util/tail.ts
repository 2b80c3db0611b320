import type { Readable } from 'node:stream';

/** Drains a stream and keeps its last `limit` bytes. The function returned gives them as text, after `…` if some are gone. */
export function tail(stream: Readable, limit: number): () => string {
  let chunks: Buffer[] = [];
  let size = 0;
  let total = 0;
  const kept = () => Buffer.concat(chunks).subarray(-limit);
  stream.on('data', (chunk: Buffer) => {
    chunks.push(chunk);
    size += chunk.length;
    total += chunk.length;
    if (size < 2 * limit) return;
    chunks = [kept()];
    size = limit;
  });
  return () => (total > limit ? '…' : '') + kept().toString();
}
