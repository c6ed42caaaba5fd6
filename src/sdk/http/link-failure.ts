import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import { callOf, type HttpRequest } from './message.js';
import type { Watchdog } from './watchdog.js';

const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_\w+|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;
const NOT_TLS = /^(EPROTO|ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG))$/;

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
  const code = watchdog.silentFor === undefined ? (codeOf(cause) ?? 'ECONNRESET') : 'ETIMEDOUT';
  if (NOT_TLS.test(code)) return new Failure('no_tls', { host: new URL(server).host });
  if (request.changesState && wasSent && !NEVER_CONNECTED.test(code)) {
    return new Failure('outcome_unknown', { call: callOf(request), code }, { cause });
  }
  if (watchdog.silentFor !== undefined)
    return new Failure('timed_out', { server, seconds: watchdog.silentFor });
  return new Failure('unreachable', { server, code }, { cause });
}
