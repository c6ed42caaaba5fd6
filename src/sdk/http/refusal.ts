import { collect } from '../../domain/bytes.js';
import { Failure, isFailure } from '../../domain/failure.js';
import { isList, isObject, parseJson, textOf } from '../../domain/json.js';
import { callOf, type HttpRequest, type Reply } from './message.js';

const MAX_ERROR_BYTES = 1_000_000;
const MAX_DETAIL_CHARACTERS = 400;
const GATEWAY_STATUSES = [502, 503, 504];
const TRY_LATER_STATUSES = [408, 429];
/** How nginx, Apache and Caddy answer plain HTTP on their HTTPS port. */
const WANTS_TLS = /plain HTTP|HTTP request to an HTTPS/;

/** A reply that is not a success, read to its end. */
export interface Refusal extends Pick<Reply, 'status' | 'header' | 'headers'> {
  /** Empty when it was too long, or broke off. */
  bytes: Buffer;
}

export async function readRefusal({ status, header, headers, body }: Reply): Promise<Refusal> {
  const bytes = await collect(body, MAX_ERROR_BYTES).catch((error: unknown) => {
    if (isFailure(error, 'interrupted')) throw error;
  });
  return { status, header, headers, bytes: bytes ?? Buffer.alloc(0) };
}

/** What each status means. */
export function failureOf(refusal: Refusal, request: HttpRequest, server: string): Failure {
  const { status } = refusal;
  const call = callOf(request);
  const code = `HTTP ${status}`;
  const text = refusal.bytes.toString();
  const json = parseJson(text);
  const detail = detailOf(json).slice(0, MAX_DETAIL_CHARACTERS);

  if (status < 400) return redirection(refusal, request, server);
  if (status === 400 && json === undefined && WANTS_TLS.test(text))
    return new Failure('tls_only', { host: new URL(server).host });
  if (status === 401 || status === 403) return new Failure('not_allowed', { detail: detail || code });
  if (status === 404 || status === 405 || status === 410) {
    // Only the API's own JSON can say that an item is gone; any other 404 comes from something in front of it.
    return json === undefined
      ? new Failure('no_api', { server })
      : new Failure('not_found', { what: call, status });
  }
  if (status === 413)
    return new Failure(
      'too_large',
      request.payload?.file ?? { name: call, size: request.payload?.length ?? 0 },
    );
  if (status === 407) return new Failure('proxy_refused', { server, status });
  if (TRY_LATER_STATUSES.includes(status)) return new Failure('unreachable', { server, code });
  if (status === 511) return new Failure('not_the_mucua', { server });
  if (GATEWAY_STATUSES.includes(status))
    return request.changesState
      ? new Failure('outcome_unknown', { call, code })
      : new Failure('api_down', { server, code });
  return status >= 500
    ? new Failure('server_error', { status, call, detail })
    : new Failure('rejected', { status, detail: detail || code });
}

/** The same call on another port or scheme of the same host is a move. Any other redirect is a portal's. */
function redirection(refusal: Refusal, request: HttpRequest, server: string): Failure {
  const location = refusal.header('location') ?? '';
  const url = URL.canParse(location, server) ? new URL(location, server) : undefined;
  const isSameHost = url?.hostname === new URL(server).hostname && url.origin !== new URL(server).origin;
  return isSameHost && url.pathname === request.target.split('?')[0]
    ? new Failure('redirected', { server, location: url.origin })
    : new Failure('not_the_mucua', { server });
}

/** FastAPI's `detail`: a sentence, or a list of `{loc, msg}`. */
function detailOf(json: unknown): string {
  const detail = isObject(json) ? json.detail : undefined;
  if (!isList(detail)) return textOf(detail) ?? '';
  return detail
    .filter(isObject)
    .map(({ loc, msg }) =>
      [isList(loc) ? loc.slice(1).join('.') : '', textOf(msg)].filter(Boolean).join(': '),
    )
    .join('; ');
}
