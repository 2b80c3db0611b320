import { createSocket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Channel, Channels } from './channels.ts';

function bridge(socket: Socket, channel: Channel): void {
  socket.setNoDelay().pipe(channel).pipe(socket);
  socket.on('error', () => channel.destroy());
  channel.once('close', () => socket.destroySoon());
}

/** Opens a loopback port whose connections become channels. 0 takes any that is free. */
export async function listen(
  wanted: number,
  channels: Channels,
  announce: (port: number, channel: number) => void,
): Promise<number> {
  const server = createServer({ allowHalfOpen: true }).listen(wanted, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  server.on('connection', (socket) => {
    const channel = channels.open();
    announce(port, channel.id);
    bridge(socket, channel);
  });
  return port;
}

/** Joins a channel to the first address that accepts. If none does, it throws what the first one said. */
export async function dial(port: number, addresses: string[], channels: Channels, id: number): Promise<void> {
  let failure: unknown;
  for (const host of addresses) {
    const socket = connect({ port, host, allowHalfOpen: true });
    try {
      await once(socket, 'connect');
      return bridge(socket, channels.open(id));
    } catch (error) {
      failure ??= error;
    }
  }
  throw failure;
}

/** Passes a port of 127.0.0.1 on to ::1, but only where `localhost` does not name ::1, as it does on users' machines. */
export async function aliasLocalhost(port: number): Promise<null> {
  const addresses = await lookup('localhost', { all: true }).catch(() => []);
  if (addresses.some(({ address }) => address === '::1')) return null;
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = connect({ port, host: '::1', allowHalfOpen: true });
    near.on('error', () => far.destroy());
    far.on('error', () => near.destroy());
    near.pipe(far).pipe(near);
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return null;
}

const asked = new Set<string>();
/** The names that lead to the loopback address. */
export const localNames: Set<string> = new Set();
/** A pointer to the question's name, type A, class IN, no caching, and 127.0.0.1. */
const LOOPBACK_ANSWER = Buffer.from([0xc0, 12, 0, 1, 0, 1, 0, 0, 0, 0, 0, 4, 127, 0, 0, 1]);

/** Answers a DNS query for any other with "no such name", and remembers that name. Only for a private network namespace. */
export function refuseLookups(): void {
  const server = createSocket('udp4');
  server.on('error', () => server.close()); // Port 53 is not ours to take: lookups then fail unrecorded.
  server.on('message', (query, from) => {
    const labels: string[] = [];
    let at = 12;
    for (let length = query[at]; length; length = query[at]) {
      labels.push(query.toString('latin1', at + 1, at + 1 + length));
      at += length + 1;
    }
    if (query.length < at + 5) return;
    const name = labels.join('.');
    const isLocal = localNames.has(name.toLowerCase());
    if (!isLocal && asked.size < 100) asked.add(name);
    const answers = isLocal && query.readUInt16BE(at + 1) === 1 ? [LOOPBACK_ANSWER] : [];
    const reply = Buffer.concat([query.subarray(0, at + 5), ...answers]);
    reply.writeUInt16BE(isLocal ? 0x8180 : 0x8183, 2);
    reply.fill(0, 6, 12).writeUInt16BE(answers.length, 6);
    server.send(reply, from.port, from.address);
  });
  server.bind(53, '127.0.0.1');
}

export function takeLookups(): string[] {
  const names = [...asked];
  asked.clear();
  return names;
}
