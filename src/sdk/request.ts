import type { ByteSource } from '../domain/bytes.js';
import { Failure } from '../domain/failure.js';
import type { JsonObject } from '../domain/json.js';
import { multipartPayload, type Payload, textPayload } from './http/multipart.js';
import type { Operation } from './operations.js';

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
