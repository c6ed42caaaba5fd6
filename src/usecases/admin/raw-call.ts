import { MAX_REPLY_BYTES } from '../../domain/bytes.js';
import { readBytes } from '../../sdk/http/replies.js';
import type { Method } from '../../sdk/operations.js';
import type { RawCall, RawReply } from '../../sdk/raw-call.js';
import type { Connection } from '../core/connection.js';
import { destination } from '../core/places.js';
import { sendRecorded } from '../core/raw-write.js';

const PLACEHOLDER = /\{(g|galaxia|m|mucua)\}/g;

export type ApiReply = RawReply;

/** `{g}` and `{m}` become the galaxia and the mucua that writes go to. */
export async function filledPath(connection: Connection, path: string): Promise<string> {
  if (!path.match(PLACEHOLDER)) return path;
  const { galaxia_smid, mucua_smid } = await destination(connection);
  return path.replace(PLACEHOLDER, (_, name: string) =>
    encodeURIComponent(name.startsWith('g') ? galaxia_smid : mucua_smid),
  );
}

export function callApi(connection: Connection, call: RawCall): Promise<ApiReply> {
  return sendRecorded(connection, call);
}

export async function replyText(reply: ApiReply, call: string): Promise<string> {
  return (await readBytes(reply.body, call, MAX_REPLY_BYTES)).toString();
}

export const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
