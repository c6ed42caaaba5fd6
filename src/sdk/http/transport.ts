import { once } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { siteAddress } from '../../domain/address.js';
import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import type { Payload } from './multipart.js';
import { type Certificate, DEFAULT_TIMEOUT_SECONDS, type TransportOptions } from './options.js';
import { Watchdog } from './watchdog.js';

export interface HttpRequest {
  method: string;
  /** Path and query on the mucua's own origin: nothing else can be reached, or sent the token. */
  target: string;
  headers: Record<string, string>;
  payload?: Payload;
  /** Whether sending it twice could do the work twice. */
  changesState: boolean;
  /** The least time the mucua gets to think before it answers. */
  replySeconds?: number;
  signal?: AbortSignal;
}

/** Read `body` to its end, or call `discard`. */
export interface Reply {
  status: number;
  header(name: string): string | undefined;
  headers: Record<string, string | string[] | undefined>;
  body: AsyncIterable<Uint8Array>;
  discard(): Promise<void>;
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_TLS = /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;
const BYTES_PER_EXTRA_TIMEOUT = 32 * 1024;
const MOST_BYTES_IN_FLIGHT = 1024 * 1024;
const PROBE_MS = 3000;
const DRAIN_BYTES = 16 * 1024;
const DRAIN_MS = 1000;

/** Sends one request once, and says exactly how it ended. */
export class Transport {
  readonly site: string;
  readonly timeoutSeconds: number;
  /** The mucua's clock minus ours, in milliseconds, by the last Date header. */
  clockOffset: number | undefined;
  certificate: Certificate | undefined;
  readonly #origin: string;
  readonly #options: TransportOptions;
  #dispatcher: Dispatcher | undefined;

  constructor(options: TransportOptions) {
    this.site = siteAddress(options.server);
    this.timeoutSeconds = options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    this.#origin = new URL(this.site).origin;
    this.#options = { ...options, server: this.site };
  }

  async send(request: HttpRequest): Promise<Reply> {
    const started = Date.now();
    const trace = (outcome: string): void => {
      const url = this.#origin + request.target;
      this.#options.onTrace?.({ method: request.method, url, outcome, milliseconds: Date.now() - started });
    };
    try {
      const reply = await this.#exchange(request);
      trace(String(reply.status));
      return reply;
    } catch (error) {
      trace(isFailure(error) ? error.kind : String(codeOf(error)));
      throw error;
    }
  }

  async close(): Promise<void> {
    const dispatcher = this.#dispatcher;
    this.#dispatcher = undefined;
    await dispatcher?.destroy();
  }

  async #exchange(request: HttpRequest): Promise<Reply> {
    const watchdog = new Watchdog(request.signal);
    const upload = { sent: 0, isWhole: false, fault: undefined as unknown };
    const { timeoutSeconds } = this;

    // undici pulls the body only once connected, so `upload` tells how far a failed request got.
    async function* watchedBody(): AsyncGenerator<Uint8Array> {
      // Bytes handed to the kernel may still be crawling along a slow link.
      const patience = (): number =>
        timeoutSeconds * (1 + Math.min(upload.sent, MOST_BYTES_IN_FLIGHT) / BYTES_PER_EXTRA_TIMEOUT);
      watchdog.pause();
      try {
        for await (const chunk of request.payload?.open() ?? []) {
          upload.sent += chunk.length;
          upload.isWhole = upload.sent === request.payload?.length;
          watchdog.expect(patience());
          yield chunk;
          watchdog.pause();
        }
      } catch (error) {
        upload.fault = error;
        throw error;
      }
      upload.isWhole = true;
      watchdog.expect(Math.max(patience(), request.replySeconds ?? 0));
    }

    const hasBody = request.payload !== undefined || request.changesState;
    watchdog.expect(Math.max(timeoutSeconds, hasBody ? 0 : (request.replySeconds ?? 0)));
    try {
      const response = await this.#dispatch(request, hasBody ? watchedBody() : undefined, watchdog.signal);
      watchdog.pause();
      return this.#replyOf(response, request, watchdog);
    } catch (error) {
      watchdog.stop();
      if (upload.fault) throw upload.fault;
      const wasCutMidBody = request.payload?.file && upload.sent > 0 && !upload.isWhole;
      const refusal = wasCutMidBody && !watchdog.signal.aborted && (await this.#probe(request));
      if (refusal) return refusal;
      throw this.#failureOf(error, request, watchdog, upload.isWhole);
    }
  }

  /** Only at the first request: what works offline never pays for undici. */
  async #openDispatcher(): Promise<Dispatcher> {
    const { createDispatcher } = await import('./dispatcher.js');
    const { ca } = this.#options;
    const options = { ...this.#options, ca: typeof ca === 'function' ? await ca() : ca };
    return (this.#dispatcher ??= createDispatcher(
      options,
      (certificate) => (this.certificate = certificate),
    ));
  }

  async #dispatch(
    { method, target, headers, payload }: HttpRequest,
    body: AsyncIterable<Uint8Array> | undefined,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const dispatcher = this.#dispatcher ?? (await this.#openDispatcher());
    signal.throwIfAborted();
    const framing = body && {
      'content-length': String(payload?.length ?? 0),
      ...(payload && { 'content-type': payload.contentType }),
    };
    const response = dispatcher.request({
      origin: this.#origin,
      path: target,
      method,
      headers: { 'user-agent': 'bbx', ...framing, ...headers },
      // undici streams any async iterable, though its types list only Readable.
      body: body as Readable | undefined,
      signal,
    });
    // undici notices an abort only once it has connected.
    const aborted = once(signal, 'abort').then(() => Promise.reject(signal.reason as Error));
    return Promise.race([response, aborted]);
  }

  /**
   * A proxy that refuses a large body answers at once and hangs up, and the broken pipe often hides its
   * answer. Announcing the same body again, while holding it back, lets that answer through.
   */
  async #probe(request: HttpRequest): Promise<Reply | undefined> {
    const watchdog = new Watchdog(request.signal);
    async function* heldBack(): AsyncGenerator<Uint8Array> {
      yield Buffer.from('--');
      await once(watchdog.signal, 'abort');
    }
    watchdog.expect(PROBE_MS / 1000);
    const response = await this.#dispatch(request, heldBack(), watchdog.signal).catch(() => undefined);
    if (response) return this.#replyOf(response, request, watchdog);
    watchdog.stop();
    return undefined;
  }

  #replyOf(response: Dispatcher.ResponseData, request: HttpRequest, watchdog: Watchdog): Reply {
    const header = (name: string): string | undefined => [response.headers[name]].flat()[0];
    const date = Date.parse(header('date') ?? '');
    if (!Number.isNaN(date)) this.clockOffset = date - Date.now();
    // A fault reaches whoever reads the body; unread, it must not crash the process.
    response.body.on('error', () => undefined);

    const { timeoutSeconds } = this;
    const failureOf = (error: unknown): Failure => this.#failureOf(error, request, watchdog, true);
    async function* received(): AsyncGenerator<Uint8Array> {
      try {
        watchdog.expect(timeoutSeconds);
        for await (const chunk of response.body) {
          watchdog.pause();
          yield chunk;
          watchdog.expect(timeoutSeconds);
        }
      } catch (error) {
        throw failureOf(error);
      } finally {
        watchdog.stop();
      }
    }
    async function* inflated(): AsyncGenerator<Uint8Array> {
      const { createGunzip } = await import('node:zlib');
      try {
        yield* pipeline(Readable.from(received()), createGunzip(), () => undefined);
      } catch (error) {
        throw isFailure(error) ? error : new Failure('bad_reply', { call: callOf(request) });
      }
    }

    return {
      status: response.statusCode,
      header,
      headers: response.headers,
      body: header('content-encoding') === 'gzip' ? inflated() : received(),
      async discard() {
        // Draining a short body keeps the connection open for the next request.
        watchdog.expect(DRAIN_MS / 1000);
        await response.body.dump({ limit: DRAIN_BYTES }).catch(() => undefined);
        watchdog.stop();
      },
    };
  }

  #failureOf(cause: unknown, request: HttpRequest, watchdog: Watchdog, wasSent: boolean): Failure {
    if (request.signal?.aborted) return new Failure('interrupted', {});
    if (isFailure(cause)) return cause;
    const server = this.site;
    const code = watchdog.silentFor === undefined ? (codeOf(cause) ?? 'ECONNRESET') : 'ETIMEDOUT';
    if (NOT_TLS.test(code)) return new Failure('no_tls', { host: new URL(server).host });
    if (request.changesState && wasSent && !NEVER_CONNECTED.test(code)) {
      return new Failure('outcome_unknown', { call: callOf(request), code }, { cause });
    }
    if (watchdog.silentFor !== undefined)
      return new Failure('timed_out', { server, seconds: watchdog.silentFor });
    return new Failure('unreachable', { server, code }, { cause });
  }
}

/** `GET /api/v2/acervo/find`, for messages. */
export function callOf(request: Pick<HttpRequest, 'method' | 'target'>): string {
  return `${request.method} ${request.target.split('?')[0]}`;
}
