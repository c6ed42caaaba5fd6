import { MAX_REPLY_BYTES } from '../../domain/bytes.js';
import type { Connection } from '../../engine/connection.js';
import { destination } from '../../engine/places.js';
import { recordWrite } from '../../engine/record.js';
import { inTurn } from '../../engine/write.js';
import { readBytes } from '../../sdk/http/replies.js';
import type { Method } from '../../sdk/operations.js';
import { type RawCall, type RawReply, sendRaw } from '../../sdk/raw-call.js';

/** Any call. A write waits for its turn and is recorded, without its query or body, which may hold secrets. */
export async function callApi(connection: Connection, call: RawCall): Promise<RawReply> {
  const { api } = connection.client;
  if (['GET', 'HEAD', 'OPTIONS'].includes(call.method)) return sendRaw(api, call);
  let refused: RawReply | undefined;
  return recordWrite(connection, 'api', (_, record) =>
    inTurn(connection, 'write', async () => {
      record.announce({ is: 'other', subject: `${call.method} ${call.path.split('?')[0]}`, isSecret: true });
      const reply = await sendRaw(api, call);
      if (!reply.failure) return reply;
      refused = reply;
      throw reply.failure;
    }),
  ).catch((error: unknown) => {
    if (refused) return refused;
    throw error;
  });
}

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

export async function replyText(reply: ApiReply, call: string): Promise<string> {
  return (await readBytes(reply.body, call, MAX_REPLY_BYTES)).toString();
}

export const METHODS: readonly Method[] = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'HEAD', 'OPTIONS'];
