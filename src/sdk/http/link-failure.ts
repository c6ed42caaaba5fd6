import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import { callOf, type HttpRequest } from './message.js';
import type { Watchdog } from './watchdog.js';

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_TLS = /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;
/** undici gives a proxy's status only in its message. */
const PROXY_STATUS = /^Proxy [\w ]+\((\d{3})\)/;

/** One sending of one request. */
export interface Attempt {
  server: string;
  request: HttpRequest;
  watchdog: Watchdog;
  timeoutSeconds: number;
}

/** What a socket's error means. Once a write was sent whole, its outcome is unknown. */
export function linkFailure(
  cause: unknown,
  { server, request, watchdog }: Attempt,
  { wasSent }: { wasSent: boolean },
): Failure {
  if (request.signal?.aborted) return new Failure('interrupted', {});
  if (isFailure(cause)) return cause;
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
