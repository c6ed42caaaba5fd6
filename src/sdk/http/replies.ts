import { collect, MAX_REPLY_BYTES } from '../../domain/bytes.js';
import { Failure } from '../../domain/failure.js';
import { parseJson } from '../../domain/json.js';
import { callOf, type HttpRequest, isHtmlReply, type Reply } from './message.js';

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
  if (text === '' && request.changesState && !isHtmlReply(reply)) return null;
  const json = parseJson(text);
  if (json !== undefined) return json;
  throw isHtmlReply(reply) || /^\s*</.test(text)
    ? new Failure('not_the_mucua', { server })
    : new Failure('bad_reply', { call });
}
