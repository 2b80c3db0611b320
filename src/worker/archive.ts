import type { Entry, Written } from './protocol.ts';

/** Entries as one buffer: the length of a JSON index, the index, then each file's bytes. */
export function packEntries(entries: readonly Written[]): Buffer {
  const index = Buffer.from(
    JSON.stringify(entries.map((entry) => (entry.type === 'file' ? { ...entry, data: entry.data.length } : entry))),
  );
  const prefix = Buffer.alloc(4);
  prefix.writeUInt32BE(index.length);
  return Buffer.concat([prefix, index, ...entries.flatMap((entry) => (entry.type === 'file' ? [entry.data] : []))]);
}

export function unpackEntries(archive: Buffer): Entry[] {
  let offset = 4 + archive.readUInt32BE(0);
  const index: (Entry & { data?: number })[] = JSON.parse(archive.toString('utf8', 4, offset));
  return index.map((entry) => {
    if (entry.type !== 'file') return entry;
    offset += entry.data;
    return { ...entry, data: archive.subarray(offset - entry.data, offset) };
  });
}
