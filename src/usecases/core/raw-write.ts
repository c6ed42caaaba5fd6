import { type RawCall, type RawReply, sendRaw } from '../../sdk/raw-call.js';
import type { Connection } from './connection.js';
import { recordWrite } from './record.js';
import { inTurn } from './writes.js';

/** Any call. One that may write takes its turn and is recorded, without its query or body, which may hold secrets. */
export async function sendRecorded(connection: Connection, call: RawCall): Promise<RawReply> {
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
