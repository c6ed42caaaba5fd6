import { rename } from 'node:fs/promises';
import { Failure, isOutage, stopsBatch } from '../domain/failure.js';
import { type ContentItem, type Saber, type SaberId, textFileOf } from '../domain/saber.js';
import { type Digests, readSum } from '../domain/sums.js';
import { digestFile } from '../files/digest.js';
import type { PartialFile } from '../files/partial-file.js';
import { throughOutage } from '../sdk/http/retry.js';
import type { OnBytes } from './batch.js';
import type { Checksums } from './checksums.js';
import { type Connection, signalOf, withScope } from './connection.js';
import { readIfExists } from './items.js';

/** One file of one item. */
export interface ItemFile {
  item: Saber;
  file: ContentItem;
}

/**
 * Leaves the whole file in `partial`, going on from what it holds. Damage may lie in an old part or on the way, so
 * a file that contradicts its sum gets one more try from its start.
 */
export async function fetchFile(
  sums: Checksums,
  wanted: ItemFile,
  partial: PartialFile,
  damaged: PartialFile,
  onBytes: OnBytes,
): Promise<{ mimeType: string | undefined; verified: boolean }> {
  checkLocal(wanted.item);
  for (let tries = 0; tries < 2; tries++) {
    const { mimeType } = await receive(sums.connection, wanted, partial, onBytes);
    const digests = await digestsFor(sums, wanted, partial.path);
    const verified = sums.proves(wanted.file, digests);
    if (!sums.showsDamage(wanted.item, wanted.file, digests)) {
      if (tries > 0) await damaged.remove();
      return { mimeType, verified };
    }
    // It may be all that is left of the file, so it is set aside rather than dropped.
    await rename(partial.path, damaged.path);
  }
  throw new Failure('download_damaged', { path: damaged.path, ref: wanted.item.ref });
}

export function checkLocal({ is_local, title, ref }: Saber): void {
  if (!is_local) throw new Failure('no_local_copy', { title, ref });
}

export async function digestsFor(
  { connection }: Checksums,
  { file }: ItemFile,
  path: string,
): Promise<Digests> {
  const sum = readSum(file.hash_sum);
  return sum ? digestFile(path, [sum.algorithm], signalOf(connection)) : {};
}

/** Brings the rest of a file into `partial`, through any number of cuts. Gives its MIME type. */
async function receive(
  connection: Connection,
  wanted: ItemFile,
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
  { item, file }: ItemFile,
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
      await incoming.discard();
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

/** Whether a download failed because of that file. One that a bad disk always cuts looks like an outage, but its record still answers. */
export async function isFilesOwnFault(
  connection: Connection,
  item: SaberId,
  failure: Failure,
): Promise<boolean> {
  if (!isOutage(failure)) return !stopsBatch(failure);
  return readIfExists(withScope(connection, { waitSeconds: 0 }), item).then(Boolean, () => false);
}
