import { rename, stat } from 'node:fs/promises';
import { Failure, isOutage, onFailure } from '../../domain/failure.js';
import { textFileOf } from '../../domain/saber.js';
import { type Digests, readSum } from '../../domain/sums.js';
import { digestFile } from '../../files/digest.js';
import type { PartialFile } from '../../files/partial-file.js';
import { throughOutage } from '../../sdk/http/retry.js';
import type { OnBytes } from '../core/batch.js';
import { type Connection, signalOf } from '../core/connection.js';
import type { Sums } from '../core/sums.js';
import { type DownloadFolder, nameFor, type Wanted } from './folder.js';

export interface Saved {
  result: 'downloaded' | 'skipped';
  /** Inside the folder. */
  name: string;
  /** Its bytes match the mucua's sum. False only says that the sum proves nothing. */
  verified: boolean;
}

/** Leaves one file whole in the folder, fetching only what is not there yet. */
export async function saveFile(
  sums: Sums,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<Saved> {
  const saved = (await alreadyThere(sums, folder, wanted)) ?? (await fetched(sums, folder, wanted, onBytes));
  await folder.remember(wanted, saved.name, saved.verified);
  return saved;
}

async function alreadyThere(sums: Sums, folder: DownloadFolder, wanted: Wanted): Promise<Saved | undefined> {
  const known = await folder.recall(wanted);
  if (known && (known.verified || !sums.isTelling(wanted.file)))
    return { result: 'skipped', name: known.name, verified: known.verified };
  const isSame = (path: string): Promise<boolean> =>
    digestsFor(sums, wanted, path).then((digests) => sums.proves(wanted.file, digests), unlessUnreadable);
  const name = await folder.find(wanted, known?.name ?? (await nameFor(wanted)), isSame);
  return name === undefined ? undefined : { result: 'skipped', name, verified: true };
}

async function fetched(sums: Sums, folder: DownloadFolder, wanted: Wanted, onBytes: OnBytes): Promise<Saved> {
  const { item } = wanted;
  if (!item.is_local) throw new Failure('no_local_copy', { title: item.title, ref: item.ref });
  const { mimeType, verified } = await receiveChecked(sums, folder, wanted, onBytes);
  const partial = folder.partialOf(wanted);
  const name = await nameFor(wanted, mimeType);
  const twin = await folder.find(wanted, name, (path) =>
    areEqual(sums, path, partial.path).catch(unlessUnreadable),
  );
  if (twin === undefined) return { result: 'downloaded', name: await folder.place(wanted, name), verified };
  await partial.remove();
  return { result: 'skipped', name: twin, verified };
}

/** Damage may lie in an old part or on the way, so the file gets one more try from its start. */
async function receiveChecked(
  sums: Sums,
  folder: DownloadFolder,
  wanted: Wanted,
  onBytes: OnBytes,
): Promise<{ mimeType: string | undefined; verified: boolean }> {
  const partial = folder.partialOf(wanted);
  const damaged = folder.partialOf(wanted, 'damaged');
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

async function digestsFor({ connection }: Sums, { file }: Wanted, path: string): Promise<Digests> {
  const sum = readSum(file.hash_sum);
  return sum ? digestFile(path, [sum.algorithm], signalOf(connection)) : {};
}

async function areEqual({ connection }: Sums, first: string, second: string): Promise<boolean> {
  if ((await stat(first)).size !== (await stat(second)).size) return false;
  const [one, other] = await Promise.all(
    [first, second].map((path) => digestFile(path, ['sha256'], signalOf(connection))),
  );
  return one?.sha256 === other?.sha256;
}

/** A file of the user's that cannot be read is simply not ours. */
function unlessUnreadable(error: unknown): boolean {
  return onFailure(['file_unreadable', 'file_missing', 'file_changed'], false)(error);
}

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
