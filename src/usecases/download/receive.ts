import { Failure, isOutage } from '../../domain/failure.js';
import { textFileOf } from '../../domain/saber.js';
import type { PartialFile } from '../../files/partial-file.js';
import { throughOutage } from '../../sdk/http/retry.js';
import type { OnBytes } from '../core/batch.js';
import type { Connection } from '../core/connection.js';
import type { Wanted } from './folder.js';

/** Brings the rest of a file into `partial`, through any number of cuts. Gives its MIME type. */
export async function receive(
  connection: Connection,
  wanted: Wanted,
  partial: PartialFile,
  onBytes: OnBytes,
): Promise<{ mimeType: string | undefined }> {
  let furthest = await partial.size();
  const attempt = (): Promise<{ mimeType: string | undefined } | undefined> =>
    receiveOnce(connection, wanted, partial, onBytes).catch(async (error: unknown) => {
      const reached = await partial.size();
      if (!isOutage(error) || reached <= furthest) throw error;
      furthest = reached;
      return undefined;
    });
  // A cut that came after progress starts the wait afresh: a large file may see many short outages.
  for (;;) {
    const whole = await throughOutage(attempt, connection.client.api.scope);
    if (whole) return whole;
  }
}

async function receiveOnce(
  { client }: Connection,
  { item, file }: Wanted,
  partial: PartialFile,
  onBytes: OnBytes,
): Promise<{ mimeType: string | undefined }> {
  const { files } = client.using({ waitSeconds: 0 });
  // Without a sum the mucua would send a midia's first file instead.
  if (item.kind === 'midia' && !file.hash_sum && file !== item.content[0])
    throw new Failure('not_found', { what: file.name ?? item.ref });
  const held = await partial.size();
  const incoming = await files.open(item, file, held);
  const { offset, size, mimeType } = incoming;
  try {
    if (offset > held) throw new Failure('bad_reply', { call: `Range: bytes=${held}-` });
    // Some mucuas send an artigo's text as a JSON string.
    if (file === textFileOf(item) && mimeType === 'application/json') {
      await partial.write(0, [Buffer.from((await files.text(item)).text)]);
      return { mimeType };
    }
    await partial.write(offset, incoming.body, (received) => onBytes(received, size));
  } finally {
    await incoming.discard();
  }
  if (size !== undefined && (await partial.size()) !== size)
    throw new Failure('unreachable', { server: client.site, code: 'ECONNRESET' });
  return { mimeType };
}
