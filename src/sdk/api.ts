import { API_PREFIX } from '../domain/address.js';
import { Failure, isFailure, isOutage } from '../domain/failure.js';
import type { Saber, SaberId } from '../domain/saber.js';
import type { Payload } from './http/multipart.js';
import { isHtml, readJson, refusalOf } from './http/replies.js';
import { type Patience, throughOutage } from './http/retry.js';
import { callOf, type HttpRequest, type Reply, type Transport } from './http/transport.js';
import { type Method, type OperationName, OPERATIONS } from './operations.js';
import { type Call, type CallInput, payloadOf, targetOf } from './request.js';

/** Where the token comes from. */
export interface Credentials {
  /** The token to send now, if any. It may refresh or log in first. */
  token(scope: Scope): Promise<string | undefined>;
  /** The mucua no longer accepts `refused`. Gives another token, or none to go on as a visitor. */
  replace(refused: string, scope: Scope): Promise<string | undefined>;
}

/** What one caller asks of its calls. */
export interface Scope extends Patience {
  /** Never fall back to reading as a visitor, who does not see private items. */
  asMember?: boolean;
  /** Leave the token to expire rather than refresh it. */
  passive?: boolean;
  /** Stands in for the client's credentials. */
  credentials?: Credentials;
}

export type MediaBase = 'api' | 'root';

/** Rewrites a call for a mucua whose API differs from the table. */
export interface Adapter {
  (name: OperationName, call: Call, api: Api): Promise<Call>;
  /** The mucua did not know the call as it was sent. True when it would now be sent differently. */
  reconsider?(name: OperationName, api: Api): Promise<boolean>;
}

/** What happened to an item. After `writing` alone, its state on the mucua is not known. */
export interface SaberNews {
  event: 'read' | 'writing' | 'written' | 'deleted';
  id: SaberId;
  item?: Saber;
}

/** What all the scopes of one client share. */
export interface Link {
  transport: Transport;
  credentials?: Credentials;
  adapter?: Adapter;
  mediaBase?: MediaBase;
  onMediaBase?: (base: MediaBase) => void;
  onSaber?: (news: SaberNews) => void;
  /** The mucua commits each write to git without a lock, so they queue here. */
  lastWrite?: Promise<unknown>;
}

export interface RawRequest {
  method: Method;
  /** Path and query under the site root, already encoded. */
  target: string;
  headers?: Record<string, string>;
  payload?: Payload;
  replySeconds?: number;
  anonymous?: boolean;
  member?: boolean;
  repeatable?: boolean;
  /** Changes state whatever its method. */
  isAction?: boolean;
}

export type Reader<T> = (reply: Reply, request: HttpRequest) => Promise<T>;

const SLOW_REPLY_SECONDS = 6 * 3600;
const MAX_REDIRECTS = 3;

export function fixedToken(token: string | undefined): Credentials {
  return {
    token: () => Promise.resolve(token),
    replace: () => Promise.reject(new Failure('session_ended', {})),
  };
}

/** The one request path: the token, redirects, retries and the meaning of each status. */
export class Api {
  constructor(
    readonly link: Link,
    readonly scope: Scope = {},
  ) {}

  get site(): string {
    return this.link.transport.site;
  }

  using(scope: Scope): Api {
    return new Api(this.link, { ...this.scope, ...scope });
  }

  /** Makes a call from the table and decodes its JSON. A decoder refuses a shape by giving `undefined`. */
  async call<T>(name: OperationName, input: CallInput, decode: (json: unknown) => T | undefined): Promise<T> {
    const request = await this.prepare(name, input);
    try {
      return await this.send(request, async (reply, sent) => {
        const value = decode(await readJson(reply, sent, this.site));
        if (value === undefined) throw new Failure('bad_reply', { call: callOf(sent) });
        return value;
      });
    } catch (error) {
      if (mayHaveMoved(error, request) && (await this.link.adapter?.reconsider?.(name, this)))
        return this.call(name, input, decode);
      throw isMissingCall(error, name)
        ? new Failure('not_offered', { operation: name, call: callOf(request) })
        : error;
    }
  }

  /** Makes a call whose reply only says that it was done. */
  async act(name: OperationName, input: CallInput): Promise<void> {
    await this.call(name, input, () => true);
  }

  async prepare(name: OperationName, input: CallInput, base: MediaBase = 'api'): Promise<RawRequest> {
    const { path: values = {}, ...rest } = input;
    const planned: Call = { ...OPERATIONS[name], ...rest, values };
    const call = (await this.link.adapter?.(name, planned, this)) ?? planned;
    return {
      ...call,
      target: (base === 'api' ? API_PREFIX : '') + targetOf(call),
      payload: payloadOf(call),
      isAction: planned.method !== 'GET',
      replySeconds: call.slow ? SLOW_REPLY_SECONDS : call.replySeconds,
    };
  }

  /**
   * Sends any request, and gives a successful reply to `read`. A read is repeated through an outage; a
   * write only when it cannot have been done. Otherwise it fails as `outcome_unknown`: look before resending.
   */
  send<T>(request: RawRequest, read: Reader<T>): Promise<T> {
    const isAction = request.isAction ?? !['GET', 'HEAD', 'OPTIONS'].includes(request.method);
    const changesState = isAction && !request.repeatable;
    const attempt = (): Promise<T> => this.#authorized(request, changesState, read);
    if (!changesState) return throughOutage(attempt, this.scope);

    const neverArrived = (error: unknown): error is Failure =>
      isOutage(error) && error.kind !== 'not_the_mucua';
    const write = (): Promise<T> => throughOutage(attempt, this.scope, neverArrived);
    const result = this.link.lastWrite?.then(write) ?? write();
    this.link.lastWrite = result.catch(() => undefined);
    return result;
  }

  async #authorized<T>(request: RawRequest, changesState: boolean, read: Reader<T>): Promise<T> {
    if (request.anonymous) return this.#once(request, changesState, undefined, read);
    const credentials = this.scope.credentials ?? this.link.credentials;
    const needsLogin = Boolean(request.member ?? this.scope.asMember);
    let token = await credentials?.token(this.scope);
    if (!token && needsLogin) throw new Failure('login_needed', {});

    for (let isFirst = true; ; isFirst = false) {
      try {
        return await this.#once(request, changesState, token, read);
      } catch (error) {
        if (!isFailure(error, 'not_allowed')) throw error;
        if (!token || !credentials) throw new Failure('login_needed', {});
        // A missing role answers 401 too, so only the mucua can say whether the session has ended.
        if (!isSessionCheck(request) && (await this.#accepts(token))) throw error;
        token = isFirst ? await credentials.replace(token, this.scope) : undefined;
        if (!token && (needsLogin || changesState || !isFirst)) throw new Failure('session_ended', {});
      }
    }
  }

  async #accepts(token: string): Promise<boolean> {
    const request = await this.prepare('logged', {});
    const check = (): Promise<unknown> =>
      this.#once(request, false, token, (reply, sent) => readJson(reply, sent, this.site));
    try {
      await throughOutage(check, this.scope);
      return true;
    } catch (error) {
      if (isFailure(error, 'not_allowed', 'not_found')) return false;
      throw error;
    }
  }

  async #once<T>(
    raw: RawRequest,
    changesState: boolean,
    token: string | undefined,
    read: Reader<T>,
  ): Promise<T> {
    const site = new URL(this.site);
    const request: HttpRequest = {
      method: raw.method,
      target: site.pathname.replace(/\/$/, '') + raw.target,
      headers: {
        'accept-encoding': 'gzip',
        ...raw.headers,
        ...(token && { authorization: `Bearer ${token}` }),
      },
      payload: raw.payload,
      changesState,
      replySeconds: raw.replySeconds,
      signal: this.scope.signal,
    };
    for (let redirects = 0; ; redirects++) {
      const reply = await this.link.transport.send(request);
      if (reply.status < 300) return read(reply, request);
      if (reply.status === 403 && isHtml(reply) && isSessionCheck(raw)) {
        // A portal's page must not end a session: only the mucua can.
        await reply.discard();
        throw new Failure('not_the_mucua', { server: this.site });
      }
      const next = redirects < MAX_REDIRECTS ? sameOriginRedirect(reply, request, site) : undefined;
      if (!next) throw await refusalOf(reply, request, this.site);
      await reply.discard();
      request.target = next;
    }
  }
}

function sameOriginRedirect(reply: Reply, request: HttpRequest, site: URL): string | undefined {
  const keepsMethod = request.method === 'GET' ? [301, 302, 303, 307, 308] : [307, 308];
  const location = reply.header('location');
  const base = site.origin + request.target;
  if (!keepsMethod.includes(reply.status) || !location || !URL.canParse(location, base)) return undefined;
  const url = new URL(location, base);
  return url.origin === site.origin ? url.pathname + url.search : undefined;
}

function isSessionCheck({ target }: RawRequest): boolean {
  return [OPERATIONS.logged, OPERATIONS.refreshToken].some(({ path }) => target === API_PREFIX + path);
}

/** The mucua did nothing, and a call that has moved would explain it. */
function mayHaveMoved(error: unknown, { isAction }: RawRequest): boolean {
  if (isFailure(error, 'rejected')) return error.facts.status === 422;
  return isFailure(error, 'not_found') || (!isAction && isFailure(error, 'bad_reply'));
}

/** A 405, or a 404 on a path that names no single record, means that the call itself is absent. */
function isMissingCall(error: unknown, name: OperationName): boolean {
  if (!isFailure(error, 'not_found')) return false;
  const { path, evidence } = OPERATIONS[name];
  const namesRecord = /\{(id|username)\}|\{[gm]\}$/.test(path);
  return error.cause === 405 || !path.includes('{') || (evidence !== 'seen' && !namesRecord);
}
