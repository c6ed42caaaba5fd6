import { Readable } from 'node:stream';
import { API_PREFIX } from '../domain/address.js';
import type { ByteSource } from '../domain/bytes.js';
import { type CallField, fieldsAsJson } from '../domain/call-fields.js';
import { EXIT } from '../domain/exit.js';
import { Failure, isFailure } from '../domain/failure.js';
import type { Api } from './api.js';
import type { RawRequest } from './exchange.js';
import type { Reply } from './http/message.js';
import { multipartPayload, type Payload, textPayload } from './http/multipart.js';
import type { Refusal } from './http/refusal.js';
import type { Method } from './operations.js';

/** A call that is not in the table. */
export interface RawCall {
  method: Method;
  /** Under the API, with or without its prefix; or a whole address on this mucua. */
  path: string;
  fields: CallField[];
  /** `Name: value` */
  headers: string[];
  asForm?: boolean;
  /** Sent as it is. */
  body?: ByteSource;
  /** Sent in the part `arquivo`. */
  file?: ByteSource;
}

/** Read `body` to its end, or call `discard`. */
export interface RawReply extends Pick<Reply, 'status' | 'body' | 'discard'> {
  headers: [name: string, value: string][];
  mimeType: string;
  isText: boolean;
  /** What an error status means. */
  failure?: Failure;
}

const HEADER = /^([\w!#$%&'*+.^`|~-]+):([\t\x20-\x7e]*)$/;
const OUR_HEADERS = /^(host|content-length|transfer-encoding|connection|keep-alive|upgrade|expect)$/;
const TEXT_TYPE = /^$|^text\/|json|xml|javascript|yaml/i;

/** Gives an error reply too, with its `failure`. It throws only when there is no reply to show. */
export async function sendRaw(api: Api, call: RawCall): Promise<RawReply> {
  let last: { refusal: Refusal; failure: Failure } | undefined;
  const request: RawRequest = {
    ...requestOf(api.site, call),
    onRefusal: (refusal, failure) => (last = { refusal, failure }),
  };
  try {
    // The body is read outside `send`, which would repeat a read that broke off and so print it twice.
    return rawReply(await api.send(request, (arrived) => Promise.resolve(arrived)));
  } catch (error) {
    if (!last || !isFailure(error)) throw error;
    const isAboutLogin = last.failure.kind === 'not_allowed' && error.exitCode === EXIT.login;
    if (error !== last.failure && !isAboutLogin) throw error;
    const { refusal } = last;
    // A refused HEAD has no JSON to show that it was the API that refused it.
    const isAbsent = call.method === 'HEAD' && error.kind === 'no_api';
    return {
      ...rawReply({ ...refusal, body: Readable.from([refusal.bytes]), discard: () => Promise.resolve() }),
      failure: isAbsent ? new Failure('not_found', { what: `HEAD ${call.path}` }) : error,
    };
  }
}

function requestOf(site: string, call: RawCall): RawRequest {
  const { method, fields, asForm } = call;
  const headers = Object.fromEntries(call.headers.map(headerOf));
  const given = givenPayload(call);
  const isInQuery = given !== undefined || (!asForm && !['POST', 'PUT', 'PATCH'].includes(method));
  return {
    method,
    target: targetIn(site, call.path, isInQuery ? encoded(fields) : ''),
    // A HEAD reply may announce gzip, and has no body to inflate.
    headers: { ...(method === 'HEAD' && { 'accept-encoding': 'identity' }), ...headers },
    payload: isInQuery || fields.length === 0 ? given : fieldsPayload(call),
    anonymous: 'authorization' in headers,
  };
}

function rawReply(reply: Reply): RawReply {
  const mimeType = reply.header('content-type')?.split(';')[0] ?? '';
  return {
    ...reply,
    headers: Object.entries(reply.headers).flatMap(([name, values = []]) =>
      [values].flat().map((value): [string, string] => [name, value]),
    ),
    mimeType,
    isText: TEXT_TYPE.test(mimeType),
  };
}

/** Path and query under the site. Any other address is refused. */
function targetIn(site: string, path: string, query: string): string {
  const isWhole = /^([a-z][a-z\d+.-]*:)?\/\//i.test(path);
  const rooted = `/${path.replace(/^\//, '')}`;
  const hasPrefix = `${rooted.split('?')[0]}/`.startsWith(`${API_PREFIX}/`);
  const address = isWhole ? path : site + (hasPrefix ? '' : API_PREFIX) + rooted;
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const plain = url ? url.origin + url.pathname : '';
  if (!url || !plain.startsWith(`${site}/`)) throw new Failure('foreign_call', { value: path, server: site });
  const search = [url.search.slice(1), query].filter(Boolean).join('&');
  return plain.slice(site.length) + (search && `?${search}`);
}

function headerOf(text: string): [string, string] {
  const [, name = '', value = ''] = HEADER.exec(text) ?? [];
  // Only the name is told: the value may be a secret.
  if (!name || OUR_HEADERS.test(name.toLowerCase()))
    throw new Failure('bad_call_header', { name: text.split(/[:\s]/)[0] ?? '' });
  return [name.toLowerCase(), value.trim()];
}

function givenPayload({ body, file }: RawCall): Payload | undefined {
  if (file) return multipartPayload(file);
  return body && { contentType: 'application/json', length: body.size, open: () => body.open() };
}

function fieldsPayload({ fields, asForm }: RawCall): Payload {
  return asForm
    ? textPayload('application/x-www-form-urlencoded', encoded(fields))
    : textPayload('application/json', JSON.stringify(fieldsAsJson(fields)));
}

/** FastAPI reads a list from a repeated name. */
function encoded(fields: CallField[]): string {
  const pairs = fields.map(([name, value]): [string, string] => [
    name.replace(/\[\]$/, ''),
    String(value ?? ''),
  ]);
  return new URLSearchParams(pairs).toString();
}
