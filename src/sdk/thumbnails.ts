/**
 * Asked for a thumbnail, some mucuas append `foto_thumb.jpg` to a midia that has only `foto.jpg`. Somebody may
 * also send a file of that name, so only the bytes tell the two apart. Until they do, it is an ordinary file.
 */
import { createHash } from 'node:crypto';
import { isFailure, stopsBatch } from '../domain/failure.js';
import { isList, isObject, type JsonObject } from '../domain/json.js';
import type { ContentItem, Saber, SaberId } from '../domain/saber.js';
import { readSum, shortDigest } from '../domain/sums.js';
import { THUMBNAIL_MARK } from './decode.js';

export interface ThumbnailSource {
  thumbnail(midia: SaberId): Promise<Buffer>;
  open(item: SaberId, file: ContentItem): Promise<{ body: AsyncIterable<Uint8Array> }>;
}

/** Whether a file is the mucua's thumbnail, by a key that stands for it and its original. */
export interface ThumbnailVerdicts {
  get(key: string): boolean | undefined;
  set(key: string, isThumbnail: boolean): unknown;
}

export class Thumbnails {
  readonly #sent = new Set<string>();

  constructor(private readonly verdicts: ThumbnailVerdicts = new Map()) {}

  /** A file that this client sends is an ordinary one, whatever its bytes. */
  noteSent({ smid }: SaberId, name: string): void {
    if (name.endsWith('_thumb.jpg')) this.#sent.add(`${smid}/${name}`);
  }

  /** It makes no request. */
  leaveOutKnown(item: Saber): Saber {
    const file = namedLikeThumbnail(item);
    return file && this.verdicts.get(thumbnailKey(item, file)) ? marked(item, file) : item;
  }

  async leaveOut(item: Saber, source: ThumbnailSource): Promise<Saber> {
    const file = namedLikeThumbnail(item);
    if (file && item.is_local && this.verdicts.get(thumbnailKey(item, file)) === undefined) {
      const verdict = !this.#sent.has(`${item.smid}/${file.name}`) && (await isSame(item, file, source));
      if (verdict !== undefined) this.verdicts.set(thumbnailKey(item, file), verdict);
    }
    return this.leaveOutKnown(item);
  }
}

export function namedLikeThumbnail({ kind, content }: Saber): ContentItem | undefined {
  if (kind !== 'midia' || content.length < 2) return undefined;
  const wanted = `${content[0]?.name?.slice(0, -4)}_thumb.jpg`;
  return content.find(({ name, hash_sum }) => name === wanted && hash_sum);
}

/** The record as the mucua must get it back. */
export function unmarked(record: JsonObject): JsonObject {
  if (!isList(record.content)) return record;
  const content = record.content.map((file) =>
    isObject(file) ? { ...file, [THUMBNAIL_MARK]: undefined } : file,
  );
  return { ...record, content };
}

function marked(item: Saber, file: ContentItem): Saber {
  const files = isList(item.raw.content) ? item.raw.content : [];
  const content = files.map((each) => (each === file.raw ? { ...file.raw, [THUMBNAIL_MARK]: true } : each));
  return { ...item, content: item.content.filter((each) => each !== file), raw: { ...item.raw, content } };
}

function thumbnailKey({ smid, content }: Saber, file: ContentItem): string {
  return shortDigest(`${smid} ${content[0]?.hash_sum} ${file.hash_sum}`);
}

/** `undefined` when either cannot be read. */
async function isSame(item: Saber, file: ContentItem, source: ThumbnailSource): Promise<boolean | undefined> {
  try {
    const thumbnail = await source.thumbnail(item);
    const sum = readSum(file.hash_sum);
    if (sum && createHash(sum.algorithm).update(thumbnail).digest('hex') === sum.digest) return true;
    let length = 0;
    for await (const chunk of (await source.open(item, file)).body) {
      if (!thumbnail.subarray(length, (length += chunk.length)).equals(chunk)) return false;
    }
    return length === thumbnail.length;
  } catch (error) {
    if (!isFailure(error) || stopsBatch(error)) throw error;
    return undefined;
  }
}
