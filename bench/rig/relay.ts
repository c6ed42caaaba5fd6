import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { LOOPBACK, type Rig } from './rig.js';

export interface Link {
  roundTripMs: number;
  /** In each direction, shared by all connections. */
  bitsPerSecond: number;
}

export interface Relay {
  url: string;
  /** Carried so far, both ways. */
  bytes: number;
}

export const SLOW_LINK: Link = { roundTripMs: 200, bitsPerSecond: 4_000_000 };
export const PERFECT_LINK: Link = { roundTripMs: 0, bitsPerSecond: Infinity };

/** Stands between a client and `server` as `link` would. A new connection costs a round trip, as in TCP. */
export async function startRelay(rig: Rig, server: string, link: Link): Promise<Relay> {
  const relay = { url: '', bytes: 0 };
  const [up, down] = [{ freeAt: 0 }, { freeAt: 0 }];

  function carry(from: Socket, to: Socket, wire: { freeAt: number }, openAt: number): void {
    let delivered = Promise.resolve();
    function transmit(bytes: number, deliver: () => void): void {
      relay.bytes += bytes;
      wire.freeAt = Math.max(wire.freeAt, performance.now()) + (bytes * 8000) / link.bitsPerSecond;
      const due = wire.freeAt + Math.max(0, openAt - performance.now()) + link.roundTripMs / 2;
      delivered = delivered.then(() => until(due)).then(deliver);
    }
    from.on('data', (chunk) => {
      transmit(chunk.length, () => to.write(chunk));
      // The sender feels the cap, as it would through a full TCP window.
      from.pause();
      void until(wire.freeAt - link.roundTripMs).then(() => from.resume());
    });
    from.on('end', () => transmit(0, () => to.end()));
    from.on('error', () => to.destroy());
  }

  const options = { noDelay: true, allowHalfOpen: true };
  const listener = createServer(options, (client) => {
    const upstream = connect({ ...options, host: LOOPBACK, port: Number(new URL(server).port) });
    carry(client, upstream, up, performance.now() + link.roundTripMs);
    carry(upstream, client, down, 0);
  });
  relay.url = await rig.listen(listener);
  return relay;
}

async function until(time: number): Promise<void> {
  if (time > performance.now()) await sleep(time - performance.now());
}
