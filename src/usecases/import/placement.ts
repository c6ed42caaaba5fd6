import { extname } from 'node:path';
import { identityKeys, type SentFile } from '../../domain/import.js';
import type { HeldFile } from '../../domain/saber.js';
import { readSum } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';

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
export function freeName(name: string, content: Pick<HeldFile, 'name'>[]): string {
  const extension = extname(name);
  const stem = name.slice(0, name.length - extension.length);
  let candidate = name;
  for (let number = 2; content.some((file) => file.name === candidate); number++) {
    candidate = `${stem} (${number})${extension}`;
  }
  return candidate;
}

/**
 * Which of an item's files each sent file became: by digest, else by the sum that it was seen to have,
 * else by name among those that came after it was sent.
 */
export function placeFiles<T extends HeldFile>(content: T[], sent: SentFile[]): Map<SentFile, T> {
  const placed = new Map<SentFile, T>();
  if (sent.length === 0) return placed;
  const bySum = new Map<string | undefined, T>();
  for (const file of content.toReversed()) bySum.set(sumKey(file.hash_sum), file).set(file.hash_sum, file);
  for (const file of sent) {
    const keys = [...identityKeys(file), ...(file.hash_sum ? [file.hash_sum] : [])];
    const found = keys.map((key) => bySum.get(key)).find(Boolean);
    if (found) placed.set(file, found);
  }

  const taken = new Set(placed.values());
  for (const file of sent.filter((each) => !placed.has(each) && !each.hash_sum)) {
    const name = looseName(file.name);
    const found = content.find(
      (held, index) =>
        index >= file.position &&
        !taken.has(held) &&
        (file.url || !held.name || looseName(held.name) === name),
    );
    if (found) taken.add(found);
    if (found) placed.set(file, found);
  }
  return placed;
}
