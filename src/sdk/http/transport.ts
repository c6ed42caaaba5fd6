import { once } from 'node:events';
import { pipeline, Readable } from 'node:stream';
import type { Dispatcher } from 'undici';
import { siteAddress } from '../../domain/address.js';
import { codeOf, Failure, isFailure, isMemoryLimited, isOutage, toFailure } from '../../domain/failure.js';
import type { RateLimit } from '../../domain/rate-limit.js';
import { callOf, type HttpRequest, type Reply } from './message.js';
import { type Certificate, DEFAULT_TIMEOUT_SECONDS, type TransportOptions } from './options.js';
import { OutgoingBody } from './outgoing.js';
import type { Pools } from './pools.js';
import { Traffic } from './traffic.js';
import { Watchdog } from './watchdog.js';

const PROBE_SECONDS = 3;
const BUSY_STATUSES = [408, 429, 502, 503, 504];

/** Sends one request once, and says exactly how it ended. */
export class Transport {
  readonly site: string;
  readonly timeoutSeconds: number;
  readonly traffic: Traffic;
  /** The mucua's clock minus ours, in milliseconds, by the last Date header. */
  clockOffset: number | undefined;
  certificate: Certificate | undefined;
  /** Shared by the bodies of all replies. */
  limit: RateLimit | undefined;
  readonly #origin: string;
  readonly #options: TransportOptions;
  #pools: Pools | undefined;

  constructor(options: TransportOptions) {
    this.site = siteAddress(options.server);
    this.timeoutSeconds = options.timeoutSeconds ?? DEFAULT_TIMEOUT_SECONDS;
    this.traffic = new Traffic(options.parallel);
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
      const reply = await this.#sendWatched(request);
      const date = Date.parse(reply.header('date') ?? '');
      if (!Number.isNaN(date)) this.clockOffset = date - Date.now();
      if (BUSY_STATUSES.includes(reply.status)) this.traffic.troubled();
      else if (reply.status < 500) this.traffic.answered();
      if (this.#isProxysRefusal(reply)) {
        await reply.discard();
        throw new Failure('proxy_refused', { server: this.site, status: reply.status });
      }
      trace(String(reply.status));
      return reply;
    } catch (error) {
      if (isOutage(error)) this.traffic.troubled();
      trace(isFailure(error) ? error.kind : String(codeOf(error)));
      throw error;
    }
  }

  async close(): Promise<void> {
    const pools = this.#pools;
    this.#pools = undefined;
    await pools?.destroy();
  }

  /** Only plain HTTP lets a proxy answer in the mucua's place, and the API's own refusals are JSON. */
  #isProxysRefusal(reply: Reply): boolean {
    const mayBeProxy = this.#pools?.isProxied === true && this.#origin.startsWith('http:');
    return mayBeProxy && reply.status === 403 && !/json/i.test(reply.header('content-type') ?? '');
  }

  async #sendWatched(request: HttpRequest): Promise<Reply> {
    const attempt = this.#attemptAt(request);
    const { watchdog, timeoutSeconds } = attempt;
    const body = new OutgoingBody(request, watchdog, timeoutSeconds);
    const hasBody = request.payload !== undefined || request.changesState;
    watchdog.expect(Math.max(timeoutSeconds, hasBody ? 0 : (request.replySeconds ?? 0)));
    try {
      const pools = this.#pools ?? (await this.#openPools());
      const pool = request.changesState ? pools.forWrite(body) : pools.reads;
      const response = await this.#dispatch(
        pool,
        request,
        hasBody ? body.chunks() : undefined,
        watchdog.signal,
      );
      watchdog.heard();
      return incomingReply(response, attempt, this.limit);
    } catch (error) {
      watchdog.stop();
      if (body.fault) throw body.fault;
      const wasCutMidBody = request.payload?.file && body.sent > 0 && !body.isWhole;
      const refusal = wasCutMidBody && !watchdog.signal.aborted && (await this.#probe(request));
      if (refusal) return refusal;
      throw linkFailure(error, attempt, { wasSent: body.isWhole });
    }
  }

  #attemptAt(request: HttpRequest): Attempt {
    const { site: server, timeoutSeconds } = this;
    return { server, request, timeoutSeconds, watchdog: new Watchdog(request.signal, this.traffic) };
  }

  /** Only at the first request: what works offline never pays for undici. */
  async #openPools(): Promise<Pools> {
    const { Pools } = await import('./pools.js');
    const { ca } = this.#options;
    const options = { ...this.#options, ca: typeof ca === 'function' ? await ca() : ca };
    return (this.#pools ??= new Pools(
      options,
      this.traffic.most,
      (certificate) => (this.certificate = certificate),
    ));
  }

  async #dispatch(
    dispatcher: Dispatcher,
    { method, target, headers, payload }: HttpRequest,
    body: AsyncIterable<Uint8Array> | undefined,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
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
    const pool = this.#pools?.reads;
    if (!pool) return undefined;
    const watchdog = new Watchdog(request.signal);
    const attempt = { server: this.site, request, timeoutSeconds: this.timeoutSeconds, watchdog };
    async function* heldBack(): AsyncGenerator<Uint8Array> {
      yield Buffer.from('--');
      await once(watchdog.signal, 'abort');
    }
    watchdog.expect(PROBE_SECONDS);
    const response = await this.#dispatch(pool, request, heldBack(), watchdog.signal).catch(() => undefined);
    if (response) return incomingReply(response, attempt);
    watchdog.stop();
    return undefined;
  }
}

const DRAIN_BYTES = 16 * 1024;
const DRAIN_SECONDS = 1;

/** A reply whose body is inflated, watched for silence, and fails only with a `Failure`. */
function incomingReply(response: Dispatcher.ResponseData, attempt: Attempt, limit?: RateLimit): Reply {
  const header = (name: string): string | undefined => [response.headers[name]].flat()[0];
  // A fault reaches whoever reads the body; unread, it must not crash the process.
  response.body.on('error', () => undefined);
  const body = watched(response.body, attempt, limit);
  return {
    status: response.statusCode,
    header,
    headers: response.headers,
    body: header('content-encoding') === 'gzip' ? inflated(body, attempt) : body,
    async discard() {
      // Draining a short body keeps the connection open for the next request.
      attempt.watchdog.expect(DRAIN_SECONDS);
      await response.body.dump({ limit: DRAIN_BYTES }).catch(() => undefined);
      attempt.watchdog.stop();
    },
  };
}

async function* watched(
  body: AsyncIterable<Uint8Array>,
  attempt: Attempt,
  limit?: RateLimit,
): AsyncGenerator<Uint8Array> {
  const { watchdog, timeoutSeconds } = attempt;
  try {
    watchdog.expect(timeoutSeconds);
    for await (const chunk of body) {
      watchdog.heard();
      for await (const slice of limit?.paced([chunk]) ?? [chunk]) {
        attempt.request.signal?.throwIfAborted();
        watchdog.heard();
        yield slice;
      }
      watchdog.expect(timeoutSeconds);
    }
  } catch (error) {
    throw linkFailure(error, attempt, { wasSent: true });
  } finally {
    watchdog.stop();
  }
}

async function* inflated(body: AsyncIterable<Uint8Array>, { request }: Attempt): AsyncGenerator<Uint8Array> {
  const { createGunzip } = await import('node:zlib');
  try {
    yield* pipeline(Readable.from(body), createGunzip(), () => undefined);
  } catch (error) {
    throw isFailure(error) ? error : new Failure('bad_reply', { call: callOf(request) });
  }
}

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_TLS = /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;
/** undici gives a proxy's status only in its message. */
const PROXY_STATUS = /^Proxy [\w ]+\((\d{3})\)/;

/** One sending of one request. */
interface Attempt {
  server: string;
  request: HttpRequest;
  watchdog: Watchdog;
  timeoutSeconds: number;
}

/** What a socket's error means. Once a write was sent whole, its outcome is unknown. */
function linkFailure(
  cause: unknown,
  { server, request, watchdog }: Attempt,
  { wasSent }: { wasSent: boolean },
): Failure {
  if (request.signal?.aborted) return new Failure('interrupted', {});
  if (isFailure(cause) || isMemoryLimited(cause)) return toFailure(cause);
  const ofProxy = proxyFailure(cause, server);
  if (ofProxy) return ofProxy;
  const code = watchdog.silentFor === undefined ? (codeOf(cause) ?? 'ECONNRESET') : 'ETIMEDOUT';
  if (NOT_TLS.test(code)) return new Failure('no_tls', { host: new URL(server).host });
  if (request.changesState && wasSent && !NEVER_CONNECTED.test(code)) {
    return new Failure('outcome_unknown', { call: callOf(request), code }, { cause });
  }
  if (watchdog.silentFor !== undefined)
    return new Failure('timed_out', { server, seconds: watchdog.silentFor });
  return new Failure('unreachable', { server, code }, { cause });
}

/** Says so when it was the proxy that refused, or that could not be reached. */
function proxyFailure(cause: unknown, server: string): Failure | undefined {
  if (!(cause instanceof Error)) return undefined;
  const status = Number(PROXY_STATUS.exec(cause.message)?.[1]);
  if (status >= 500) return new Failure('unreachable', { server, code: `proxy: HTTP ${status}` });
  if (status) return new Failure('proxy_refused', { server, status });

  const { hostname, port, protocol } = new URL(server);
  const isElsewhere =
    ('hostname' in cause && cause.hostname !== hostname) ||
    ('port' in cause && cause.port !== Number(port || (protocol === 'https:' ? 443 : 80)));
  const code = codeOf(cause) ?? '';
  return isElsewhere && NEVER_CONNECTED.test(code)
    ? new Failure('unreachable', { server, code: `proxy: ${code}` }, { cause })
    : undefined;
}
