import { API_PREFIX } from '../domain/address.js';
import type { ByteSource } from '../domain/bytes.js';
import { Failure, isFailure, isOutage } from '../domain/failure.js';
import { isTooDeep, type JsonObject, MAX_JSON_DEPTH } from '../domain/json.js';
import type { Saber, SaberId } from '../domain/saber.js';
import { changesState, exchange, isSessionCheck, type RawRequest, type Reader } from './exchange.js';
import { callOf } from './http/message.js';
import { multipartPayload, type Payload, textPayload } from './http/multipart.js';
import { readJson } from './http/replies.js';
import { throughErrors, throughOutage } from './http/retry.js';
import type { Transport } from './http/transport.js';
import type { ListedIds } from './listed-ids.js';
import { type Operation, type OperationName, OPERATIONS } from './operations.js';
import type { Credentials, Scope } from './scope.js';
import type { Thumbnails } from './thumbnails.js';

const SLOW_REPLY_SECONDS = 6 * 3600;

export type MediaBase = 'api' | 'root';

/** Rewrites a call for a mucua whose API differs from the table. */
export interface Adapter {
  (name: OperationName, call: Call, api: Api): Promise<Call>;
  /** The mucua did not know the call as it was sent. True when it would now be sent differently. */
  reconsider?(name: OperationName, api: Api): Promise<boolean>;
  /** Whether the mucua, or its admin, describes the call. */
  describes?(name: OperationName, api: Api): Promise<boolean>;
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
  credentials: Credentials;
  adapter?: Adapter;
  mediaBase?: MediaBase;
  onMediaBase?: (base: MediaBase) => void;
  onSaber?: (news: SaberNews) => void;
  /** The mucua commits each write to git without a lock, so they queue here. */
  lastWrite?: Promise<unknown>;
  listedIds?: ListedIds;
  thumbnails: Thumbnails;
  /** A search has listed a private item. Some mucuas never do, even to a member. */
  listsPrivate?: boolean;
}

/** Makes the calls of the table, and decides which may be repeated. */
export class Api {
  readonly scope: Scope;

  constructor(
    readonly link: Link,
    scope: Scope = {},
  ) {
    this.scope = { ...scope, traffic: link.transport.traffic };
  }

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
        if (isTooDeep(value)) throw new Failure('too_deep', { what: callOf(sent), limit: MAX_JSON_DEPTH });
        return value;
      });
    } catch (error) {
      if (mayHaveMoved(error, request) && (await this.link.adapter?.reconsider?.(name, this)))
        return this.call(name, input, decode);
      throw isMissingCall(error, name)
        ? new Failure('not_offered', { operation: name, call: callOf(request), server: this.site })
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
    const attempt = (): Promise<T> => sendAuthorized(this, request, read);
    const tried =
      request.mayBeAbsent || request.method !== 'GET' ? attempt : () => throughErrors(attempt, this.scope);
    if (!changesState(request)) return throughOutage(tried, this.scope);

    const write = (): Promise<T> => throughOutage(attempt, this.scope, neverArrived);
    const result = this.link.lastWrite?.then(write) ?? write();
    this.link.lastWrite = result.catch(() => undefined);
    return result;
  }
}

/** A portal has surely done nothing, but nothing proves that a web page in reply to a write was a portal's. */
function neverArrived(error: unknown): error is Failure {
  return isOutage(error) && error.kind !== 'not_the_mucua';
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
  return error.facts.status === 405 || !path.includes('{') || (evidence !== 'seen' && !namesRecord);
}

/** Sends with the token, and once more with another if the mucua no longer accepts it. */
async function sendAuthorized<T>(api: Api, request: RawRequest, read: Reader<T>): Promise<T> {
  const { link, scope } = api;
  const sendWith = (token?: string): Promise<T> =>
    exchange(link.transport, request, { token, signal: scope.signal }, read);
  if (request.anonymous) return sendWith();
  const credentials = scope.credentials ?? link.credentials;
  const needsLogin = Boolean(request.member ?? scope.asMember);
  let token = await credentials.token(scope);
  if (!token && needsLogin) throw new Failure('login_needed', {});

  for (let isFirst = true; ; isFirst = false) {
    try {
      return await sendWith(token);
    } catch (error) {
      if (!isFailure(error, 'not_allowed')) throw error;
      if (!token) throw new Failure('login_needed', {});
      // A missing role answers 401 too, so only the mucua can say whether the session has ended.
      if (!isSessionCheck(request) && (await isAccepted(api, token))) throw error;
      token = isFirst ? await credentials.replace(token, scope) : undefined;
      if (!token && (needsLogin || changesState(request) || !isFirst)) throw new Failure('session_ended', {});
    }
  }
}

async function isAccepted(api: Api, token: string): Promise<boolean> {
  const { link, scope, site } = api;
  const request = await api.prepare('logged', {});
  const check = (): Promise<unknown> =>
    exchange(link.transport, request, { token, signal: scope.signal }, (reply, sent) =>
      readJson(reply, sent, site),
    );
  try {
    await throughOutage(check, scope);
    return true;
  } catch (error) {
    if (isFailure(error, 'not_allowed', 'not_found')) return false;
    throw error;
  }
}

export type Query = Record<string, string | number | boolean | undefined | null>;

export interface CallInput {
  /** Values for the path's `{names}`. */
  path?: Record<string, string>;
  query?: Query;
  json?: JsonObject | string;
  form?: Query;
  file?: ByteSource;
  headers?: Record<string, string>;
  /** The least time the mucua gets to answer. */
  replySeconds?: number;
  /** A 500 may only mean that the record is not there, so it is not worth repeating. */
  mayBeAbsent?: boolean;
}

/** An operation with its values, before it is encoded. An adapter may rewrite it. */
export type Call = Operation & CallValues;
type CallValues = Omit<CallInput, 'path'> & { values: Record<string, string> };

/** Path and query, with every value encoded so that it stays one value. */
export function targetOf({ path, values, query }: Call): string {
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = values[name] ?? '';
    // An empty or dotted segment would address something else, such as a whole item instead of one file.
    if (/^\.{0,2}$/.test(value)) throw new Failure('bad_reference', { value });
    return encode(value);
  });
  const search = encodePairs(query ?? {});
  return search ? `${filled}?${search}` : filled;
}

export function payloadOf({ json, form, file }: Call): Payload | undefined {
  if (file) return multipartPayload(file);
  if (form) return textPayload('application/x-www-form-urlencoded', encodePairs(form));
  return json ? textPayload('application/json', JSON.stringify(json)) : undefined;
}

function encodePairs(pairs: Query): string {
  return Object.entries(pairs)
    .filter(([, value]) => value !== undefined && value !== null && value !== '')
    .map(([name, value]) => `${encode(name)}=${encode(String(value))}`)
    .join('&');
}

/** Going through bytes mends a lone surrogate, on which `encodeURIComponent` throws. */
function encode(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString());
}
