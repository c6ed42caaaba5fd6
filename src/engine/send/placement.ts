import { extname } from 'node:path';
import { identityKeys, type SentFile } from '../../domain/import.js';
import type { ContentItem, Saber, StoredFile } from '../../domain/saber.js';
import { readSum } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';
import type { Checksums } from '../checksums.js';

/** The identity key that a `hash_sum` would be, if it is a digest at all. */
export function sumKey(hash_sum: string): string | undefined {
  const sum = readSum(hash_sum);
  return sum && `${sum.algorithm}:${sum.digest}`;
}

/** What is left of a name once a mucua has made it safe, or `freeName` has numbered it. */
export function looseName(name: string | null): string {
  return fold(name ?? '')
    .replace(/ \(\d+\)(?=(\.[^.]*)?$)/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** A mucua may replace a file with another of the same name. */
export function freeName(name: string, content: Pick<StoredFile, 'name'>[]): string {
  const extension = extname(name);
  const stem = name.slice(0, name.length - extension.length);
  let candidate = name;
  for (let number = 2; content.some((file) => file.name === candidate); number++) {
    candidate = `${stem} (${number})${extension}`;
  }
  return candidate;
}

/**
 * Which of an item's files each sent file became: by digest, else by the checksum that it was seen to have,
 * else by name among those that came after it was sent.
 */
export function placeFiles<T extends StoredFile>(content: T[], sent: SentFile[]): Map<SentFile, T> {
  const placed = new Map<SentFile, T>();
  if (sent.length === 0) return placed;
  const bySum = new Map<string | undefined, T[]>();
  for (const file of content) {
    for (const key of [sumKey(file.hash_sum), file.hash_sum])
      bySum.set(key, [...(bySum.get(key) ?? []), file]);
  }
  const taken = new Set<T>();
  for (const file of sent) {
    const keys = [...identityKeys(file), ...(file.hash_sum ? [file.hash_sum] : [])];
    // An item may hold the same bytes under two names.
    const same = keys.flatMap((key) => bySum.get(key) ?? []);
    const isAnotherSentFile = (onMucua: T): boolean => sent.some(({ name }) => name === onMucua.name);
    const found =
      same.find(({ name }) => name === file.name) ?? same.find((onMucua) => !isAnotherSentFile(onMucua));
    if (found) taken.add(found);
    if (found) placed.set(file, found);
  }

  for (const file of sent.filter((each) => !placed.has(each) && !each.hash_sum)) {
    const name = looseName(file.name);
    const found = content.find(
      (onMucua, index) =>
        index >= file.position &&
        !taken.has(onMucua) &&
        (file.url || !onMucua.name || looseName(onMucua.name) === name),
    );
    if (found) taken.add(found);
    if (found) placed.set(file, found);
  }
  return placed;
}

/** A file that the mucua accepted may also be known by its place alone, should the mucua rename files. */
export function placeAll(saber: Saber | undefined, files: SentFile[]): Map<SentFile, ContentItem> {
  const placed = placeFiles(saber?.content ?? [], files);
  const taken = new Set(placed.values());
  for (const file of files) {
    const onMucua = saber?.content[file.position];
    if (onMucua && !placed.has(file) && !taken.has(onMucua)) placed.set(file, onMucua);
  }
  return placed;
}

/**
 * The item's files that are proven to be `file`, by their checksum or else by their bytes. A name is no proof: another
 * computer may have sent another file of the same name. `siblings` are the other files that went into the item.
 */
export async function provenCopies(
  checksums: Checksums,
  saber: Saber,
  file: SentFile,
  siblings: SentFile[],
): Promise<ContentItem[]> {
  if (file.url) {
    const first = placeFiles(saber.content, [file]).get(file);
    return first
      ? saber.content.slice(saber.content.indexOf(first)).filter(({ name }) => name === first.name)
      : [];
  }
  const copies: ContentItem[] = [];
  for (const [index, onMucua] of saber.content.entries()) {
    const hasSameName = onMucua.name === file.name;
    if (!hasSameName && siblings.some(({ name }) => name === onMucua.name)) continue;
    // The mucua may have renamed it.
    const mayBeIt = hasSameName || (index >= file.position && !checksums.isReliable(onMucua));
    if (
      checksums.proves(onMucua, file.digests) ||
      (mayBeIt && (await checksums.hasSameBytes(saber, onMucua, file)))
    )
      copies.push(onMucua);
  }
  return copies;
}
