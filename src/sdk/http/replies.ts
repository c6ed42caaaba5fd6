import { collect } from '../../domain/bytes.js';
import { Failure, isFailure } from '../../domain/failure.js';
import { isList, isObject, parseJson, textOf } from '../../domain/json.js';
import { callOf, type HttpRequest, type Reply } from './transport.js';

export const MAX_REPLY_BYTES = 64_000_000;
const MAX_ERROR_BYTES = 1_000_000;
const MAX_DETAIL_CHARACTERS = 400;
const GATEWAY_STATUSES = [502, 503, 504];

export function isHtml(reply: Reply): boolean {
  return /^text\/html/i.test(reply.header('content-type') ?? '');
}

export async function readBytes(
  body: AsyncIterable<Uint8Array>,
  call: string,
  limit: number,
): Promise<Buffer> {
  const bytes = await collect(body, limit);
  if (!bytes) throw new Failure('reply_too_big', { call, limit });
  return bytes;
}

export async function readJson(reply: Reply, request: HttpRequest, server: string): Promise<unknown> {
  const call = callOf(request);
  const text = (await readBytes(reply.body, call, MAX_REPLY_BYTES)).toString();
  if (text === '' && request.changesState && !isHtml(reply)) return null;
  const json = parseJson(text);
  if (json !== undefined) return json;
  throw isHtml(reply) || /^\s*</.test(text) ? impostor(request, server) : new Failure('bad_reply', { call });
}

/** Something else answered. A portal has surely done nothing, but we cannot prove it was a portal. */
function impostor(request: HttpRequest, server: string): Failure {
  return new Failure('not_the_mucua', { server }, { cause: callOf(request) });
}

/** What an error status means. */
export async function refusalOf(reply: Reply, request: HttpRequest, server: string): Promise<Failure> {
  const { status } = reply;
  const call = callOf(request);
  const body = await collect(reply.body, MAX_ERROR_BYTES).catch((error: unknown) => {
    if (isFailure(error, 'interrupted')) throw error;
  });
  const json = parseJson(body?.toString() ?? '');
  const detail = detailOf(json).slice(0, MAX_DETAIL_CHARACTERS);

  if (status < 400) return redirection(reply, request, server);
  if (status === 511) return impostor(request, server);
  if (status === 413) {
    return new Failure(
      'too_large',
      request.payload?.file ?? { name: call, size: request.payload?.length ?? 0 },
    );
  }
  if (status === 401 || status === 403)
    return new Failure('not_allowed', { detail: detail || `HTTP ${status}` });
  if (status === 404 || status === 405 || status === 410) return absence(reply, request, server, json);
  if (status >= 500 && !GATEWAY_STATUSES.includes(status))
    return new Failure('server_error', { status, call, detail });
  if (status >= 500 && request.changesState)
    return new Failure('outcome_unknown', { call, code: `HTTP ${status}` });
  if (status >= 500 || [407, 408, 429].includes(status)) {
    return new Failure('unreachable', { server, code: `HTTP ${status}` });
  }
  return new Failure('rejected', { status, detail: detail || `HTTP ${status}` });
}

function redirection(reply: Reply, request: HttpRequest, server: string): Failure {
  const location = reply.header('location') ?? '';
  const url = URL.canParse(location, server) ? new URL(location, server) : undefined;
  const isSameHost = url?.hostname === new URL(server).hostname && url.origin !== new URL(server).origin;
  return isSameHost && url.pathname === request.target.split('?')[0]
    ? new Failure('redirected', { server, location: url.origin })
    : impostor(request, server);
}

/** Only the API's own JSON can say that an item is gone; any other 404 comes from something in front of it. */
function absence(reply: Reply, request: HttpRequest, server: string, json: unknown): Failure {
  if (json === undefined) return new Failure('no_api', { server });
  return new Failure('not_found', { what: callOf(request) }, { cause: reply.status });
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
