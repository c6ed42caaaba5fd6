import { uploadLimit } from '../../domain/rate-limit.js';
import { shortDigest } from '../../domain/sums.js';
import type { OnBytes } from '../../engine/batch.js';
import type { Payload } from '../../engine/send/send.js';
import { readableName } from '../../files/names.js';
import { fileSource } from '../../files/source.js';
import { wireFileName } from '../../sdk/http/multipart.js';
import { nameOf } from './describe.js';
import type { Sendable } from './entry.js';
import type { LocalFile } from './prepare.js';
import type { ImportRun } from './run.js';

/** Stands for an entry's file as it is now, without reading it. */
export function sourceKeyOf({ origin }: Sendable): string {
  return shortDigest(origin.url ?? `${readableName(origin.location)}\0${origin.stamp}`);
}

/** Made before the item is, so that a file that has gone or changed leaves no empty one. */
export async function payloadFor(
  run: ImportRun,
  entry: Sendable,
  file: LocalFile | undefined,
  onBytes: OnBytes,
  isDuplicate: Promise<boolean> | undefined,
): Promise<Payload> {
  const { duplicates, stored } = run;
  const { path, origin, part, becomes } = entry;
  const isAttachment = (becomes?.type === 'artigo' && part?.lead !== undefined) || undefined;
  const about = { path, caption: part?.caption || undefined, isAttachment };
  if (!file) return { ...about, name: wireFileName(nameOf(entry)), url: origin.url ?? '' };

  const payload = { ...(await filePayload(run, path, file, onBytes)), ...about, fetchedFrom: origin.url };
  if (origin.url !== undefined || file.digests) return payload;
  return {
    ...payload,
    algorithms: isDuplicate || duplicates.knownDigests(origin) ? [] : stored.algorithms,
    digestsFrom: (computed) => duplicates.knownDigests(origin) ?? duplicates.keep(origin, computed),
    isCalledOff: isDuplicate,
  };
}

export async function filePayload(
  { plan, stored }: ImportRun,
  path: string,
  { location, stamp, name, size, digests }: LocalFile,
  onBytes: OnBytes,
): Promise<Extract<Payload, { source: unknown }>> {
  const onProgress = (bytes: number): void => onBytes(bytes, size);
  return {
    path,
    name: wireFileName(name),
    source: await fileSource(location, { onProgress, limit: uploadLimit(plan.request), stamp }),
    algorithms: digests ? [] : stored.algorithms,
    digestsFrom: (computed) => digests ?? computed,
  };
}
