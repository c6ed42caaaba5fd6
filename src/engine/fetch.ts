import { rename, rm } from 'node:fs/promises';
import { Failure, isOutage, stopsBatch } from '../domain/failure.js';
import { type ContentItem, type Saber, type SaberId, textFileOf } from '../domain/saber.js';
import { type Algorithm, type Digests, readSum } from '../domain/sums.js';
import { digestFile } from '../files/digest.js';
import { PartialFile } from '../files/partial-file.js';
import { throughOutage } from '../sdk/http/retry.js';
import { PRIVATE_FILE } from '../store/json-file.js';
import type { OnBytes } from './batch.js';
import type { Checksums } from './checksums.js';
import { type Connection, signalOf, withScope } from './connection.js';
import { readIfExists } from './items.js';

/** One file of one item. */
export interface ItemFile {
  item: Saber;
  file: ContentItem;
}

export interface FetchOptions {
  /** Where the file is written. Bytes that are already there are not fetched again. */
  path: string;
  /** Where a damaged file is put. It may be all that is left of the file. */
  damagedPath?: string;
  /** Leaves a damaged file at `path`, instead of failing as `download_damaged`. */
  acceptsDamage?: boolean;
  /** Digests to compute besides the one for the checksum. */
  algorithms?: Algorithm[];
  onBytes: OnBytes;
}

export interface FetchedFile {
  size: number;
  digests: Digests;
  /** Its bytes match the checksum. */
  verified: boolean;
  mimeType?: string;
}

/**
 * Downloads a file and compares it with its checksum. The damage may be in an old part, or may come from the
 * network, so a damaged file is downloaded once more from its start.
 */
export async function fetchVerified(
  checksums: Checksums,
  wanted: ItemFile,
  { path, damagedPath = `${path}.damaged`, acceptsDamage, algorithms, onBytes }: FetchOptions,
): Promise<FetchedFile> {
  const { item, file } = wanted;
  requireLocalCopy(item);
  const partial = new PartialFile(path, item.is_public ? undefined : PRIVATE_FILE);
  const algorithm = readSum(file.hash_sum)?.algorithm;
  for (let isRetry = false; ; isRetry = true) {
    const { mimeType } = await receive(checksums.connection, wanted, partial, onBytes);
    const fetched = await verifyFile(checksums, file, path, algorithms);
    const isDamaged =
      algorithm && checksums.showsDamage(item, file, { [algorithm]: fetched.digests[algorithm] });
    if (!isDamaged || (isRetry && acceptsDamage)) {
      if (isRetry) await rm(damagedPath, { force: true });
      return { ...fetched, mimeType };
    }
    await rename(path, damagedPath);
    if (isRetry) throw new Failure('download_damaged', { path: damagedPath, ref: item.ref });
  }
}

/** Compares a file on this computer with the checksum of `file`. */
export async function verifyFile(
  checksums: Checksums,
  file: ContentItem,
  path: string,
  algorithms: Algorithm[] = [],
): Promise<FetchedFile> {
  const needed = algorithms.concat(readSum(file.hash_sum)?.algorithm ?? []);
  const digests = needed.length > 0 ? await digestFile(path, needed, signalOf(checksums.connection)) : {};
  return { size: await new PartialFile(path).size(), digests, verified: checksums.proves(file, digests) };
}

export function requireLocalCopy({ is_local, title, ref }: Saber): void {
  if (!is_local) throw new Failure('no_local_copy', { title, ref });
}

/** Downloads the rest of a file into `partial`, however often the connection drops. Gives its MIME type. */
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
  // After any progress the wait starts again: a large file may see many short outages.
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
  // Without a checksum the mucua would send a midia's first file instead.
  if (item.kind === 'midia' && !file.hash_sum && file !== item.content[0])
    throw new Failure('not_found', { what: file.name ?? item.ref });
  const sizeSoFar = await partial.size();
  const incoming = await files.open(item, file, sizeSoFar);
  const { offset, size, mimeType } = incoming;
  try {
    if (offset > sizeSoFar) throw new Failure('bad_reply', { call: `Range: bytes=${sizeSoFar}-` });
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

/**
 * Whether a download failed because of that file. A file on a bad disk drops the connection as an outage does,
 * but its record can still be read.
 */
export async function isFaultOfFile(
  connection: Connection,
  item: SaberId,
  failure: Failure,
): Promise<boolean> {
  if (!isOutage(failure)) return !stopsBatch(failure);
  return readIfExists(withScope(connection, { waitSeconds: 0 }), item).then(Boolean, () => false);
}
