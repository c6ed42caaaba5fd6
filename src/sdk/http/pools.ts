import { type Dispatcher, ProxyAgent } from 'undici';
import { createDispatcher, KEEP_ALIVE_MS } from './dispatcher.js';
import type { Certificate, TransportOptions } from './options.js';
import type { OutgoingBody } from './outgoing.js';

/** Reads share a pool of connections. Writes have their own, so that they never queue behind a download. */
export class Pools {
  readonly reads: Dispatcher;
  readonly #open: (connections: number) => Dispatcher;
  #writes: Dispatcher | undefined;
  #lastWrite: OutgoingBody | undefined;

  constructor(
    options: TransportOptions & { ca?: string },
    connections: number,
    onCertificate: (certificate: Certificate) => void,
  ) {
    this.#open = (most) => createDispatcher(options, most, onCertificate);
    this.reads = this.#open(connections);
  }

  get isProxied(): boolean {
    return this.reads instanceof ProxyAgent;
  }

  /**
   * A write that meets a closing connection has an unknown outcome, and uvicorn closes one after 5 idle seconds.
   * Counting from when the last write was sent, not from its reply, makes reuse safe at any round trip.
   */
  forWrite(body: OutgoingBody): Dispatcher {
    if (this.#writes && performance.now() - (this.#lastWrite?.endedAt ?? -Infinity) > KEEP_ALIVE_MS) {
      this.#writes.close().catch(() => undefined);
      this.#writes = undefined;
    }
    this.#lastWrite = body;
    return (this.#writes ??= this.#open(1));
  }

  async destroy(): Promise<void> {
    await Promise.all([this.reads.destroy(), this.#writes?.destroy()]);
  }
}
