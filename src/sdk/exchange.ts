import { API_PREFIX } from '../domain/address.js';
import { Failure } from '../domain/failure.js';
import { type HttpRequest, isHtmlReply, type Reply } from './http/message.js';
import type { Payload } from './http/multipart.js';
import { failureOf, readRefusal, type Refusal } from './http/refusal.js';
import type { Transport } from './http/transport.js';
import { type Method, type OperationName, OPERATIONS } from './operations.js';

const MAX_REDIRECTS = 3;

export interface RawRequest {
  method: Method;
  /** Path and query under the site root, already encoded. */
  target: string;
  headers?: Record<string, string>;
  payload?: Payload;
  replySeconds?: number;
  anonymous?: boolean;
  member?: boolean;
  media?: boolean;
  repeatable?: boolean;
  mayBeAbsent?: boolean;
  /** Changes state whatever its method. */
  isAction?: boolean;
  /** Shown each error reply, with the failure that it means. */
  onRefusal?: (refusal: Refusal, failure: Failure) => void;
}

export type Reader<T> = (reply: Reply, request: HttpRequest) => Promise<T>;

/** Whether sending it twice could do the work twice. */
export function changesState({ method, isAction, repeatable }: RawRequest): boolean {
  return (isAction ?? !['GET', 'HEAD', 'OPTIONS'].includes(method)) && !repeatable;
}

export function isSessionCheck(request: RawRequest): boolean {
  return isCallTo(request, 'logged') || isCallTo(request, 'refreshToken');
}

/** One request with one token, through redirects on the mucua's own origin. Only a success reaches `read`. */
export async function exchange<T>(
  transport: Transport,
  raw: RawRequest,
  { token, signal }: { token?: string; signal?: AbortSignal },
  read: Reader<T>,
): Promise<T> {
  const server = transport.site;
  const site = new URL(server);
  const request: HttpRequest = {
    method: raw.method,
    target: site.pathname.replace(/\/$/, '') + raw.target,
    headers: {
      'accept-encoding': 'gzip',
      ...raw.headers,
      ...(token && { authorization: `Bearer ${token}` }),
    },
    payload: raw.payload,
    changesState: changesState(raw),
    replySeconds: raw.replySeconds,
    signal,
  };
  for (let redirects = 0; ; redirects++) {
    const reply = await transport.send(request);
    if (reply.status < 300) return read(reply, request);
    const next = redirects < MAX_REDIRECTS ? sameOriginRedirect(reply, request, site) : undefined;
    if (next) {
      await reply.discard();
      request.target = next;
      continue;
    }
    const refusal = await readRefusal(reply);
    const isPortal = reply.status === 403 && isHtmlReply(reply) && wouldBlameLogin(raw, token);
    const failure = isPortal ? new Failure('not_the_mucua', { server }) : failureOf(refusal, request, server);
    raw.onRefusal?.(refusal, failure);
    throw failure;
  }
}

/** Where a refusal would read as an ended session, a wrong password or a need to log in, which only the API can say. */
function wouldBlameLogin(raw: RawRequest, token: string | undefined): boolean {
  return isSessionCheck(raw) || isCallTo(raw, 'login') || !(token ?? raw.anonymous ?? raw.media);
}

function isCallTo({ target }: RawRequest, name: OperationName): boolean {
  return target === API_PREFIX + OPERATIONS[name].path;
}

function sameOriginRedirect(reply: Reply, request: HttpRequest, site: URL): string | undefined {
  const keepsMethod = request.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const location = reply.header('location');
  const base = site.origin + request.target;
  if (!keepsMethod.includes(reply.status) || !location || !URL.canParse(location, base)) return undefined;
  const url = new URL(location, base);
  return url.origin === site.origin ? url.pathname + url.search : respelt(request.target, url);
}

/** FastAPI redirects `/rotas` to `/rotas/`, and behind a proxy it names a scheme or a host that is not ours. */
function respelt(target: string, { pathname }: URL): string | undefined {
  const [path = '', query] = target.split('?');
  const other = path.endsWith('/') ? path.slice(0, -1) : `${path}/`;
  if (pathname === '/' || !other.endsWith(pathname)) return undefined;
  return query ? `${other}?${query}` : other;
}
