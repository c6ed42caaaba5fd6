/** Bytes that are private in one item go public in no other. */

import type { ContentItem, Saber } from '../../domain/saber.js';
import { type Algorithm, type Digests, readSum } from '../../domain/sums.js';
import { erasedKey, withdrawnSums } from '../../store/withdrawn.js';
import { catalogRecords, SABER_KINDS, unlessDamaged, withCatalog } from '../catalog/catalog.js';
import { updateThoroughly } from '../catalog/thorough.js';
import type { Connection } from '../connection.js';
import { asMember } from '../items.js';
import { sumKey } from '../send/placement.js';

/** The same for every form of one checksum. */
export function bytesKeyOf(hash_sum: string): string {
  return sumKey(hash_sum) ?? hash_sum;
}

/** Whether one of its files was withdrawn, and so may be sent again only in private. */
export function holdsWithdrawn({ folders }: Connection, { content }: Pick<Saber, 'content'>): boolean {
  const sums = withdrawnSums(folders);
  return content.some(({ hash_sum }) => sums.includes(bytesKeyOf(hash_sum)));
}

/** Stands for the smid of an item that may be gone. */
export const WITHDRAWN = 'withdrawn';

/** The files of the private items, and those that were withdrawn. */
export class PrivateBytes {
  readonly algorithms = new Set<Algorithm>();
  /** The smids of the items that hold each. */
  readonly #holders = new Map<string, string[]>();

  /** Only their sums are known, so a file of any size may be one of them. */
  readonly hasWithdrawn: boolean;

  constructor({ folders }: Connection) {
    const sums = withdrawnSums(folders);
    this.hasWithdrawn = sums.length > 0;
    for (const sum of sums) {
      const algorithm = readSum(sum.replace(/^\w+:/, ''))?.algorithm;
      if (algorithm) this.algorithms.add(algorithm);
      this.#holders.set(sum, [WITHDRAWN]);
    }
  }

  /** By the catalogue as it is. It makes no request. */
  static known(connection: Connection): PrivateBytes {
    const bytes = new PrivateBytes(connection);
    for (const kind of SABER_KINDS) {
      unlessDamaged(() =>
        withCatalog(connection, kind, (catalog) => {
          for (const { summary, line } of catalog.rows())
            if (!summary.is_public) bytes.add(catalog.itemIn(line));
        }),
      );
    }
    return bytes;
  }

  add({ smid, is_public, content }: Saber): void {
    for (const { hash_sum } of is_public ? [] : content) {
      const [key, algorithm] = [bytesKeyOf(hash_sum), readSum(hash_sum)?.algorithm];
      if (algorithm) this.algorithms.add(algorithm);
      if (key) this.#holders.set(key, [...(this.#holders.get(key) ?? []), smid]);
    }
  }

  /** Whether a file with one of these identity keys is private, or was withdrawn. */
  holdsAny(keys: string[]): boolean {
    return keys.some((key) => this.#holders.has(key));
  }

  /** By identity keys, or a picture's. */
  wasWithdrawn(keys: string[]): boolean {
    return keys.some((key) => this.#holders.get(key)?.includes(WITHDRAWN));
  }

  wasErased(keys: string[]): boolean {
    return this.wasWithdrawn(keys.map(erasedKey));
  }

  /** The files of a public item that a private one holds too. */
  shownIn({ smid, is_public, content }: Pick<Saber, 'smid' | 'is_public' | 'content'>): ContentItem[] {
    return is_public
      ? content.filter(({ hash_sum }) => this.holdersOf([], [hash_sum]).some((other) => other !== smid))
      : [];
  }

  /** The smids of the private items that hold a file with one of these digests or checksums. */
  holdersOf(digests: (Digests | undefined)[], checksums: string[] = []): string[] {
    const keys = digests.flatMap((each) => Object.entries(each ?? {}).map((pair) => pair.join(':')));
    return [...keys, ...checksums.map(bytesKeyOf)].flatMap((key) => this.#holders.get(key) ?? []);
  }
}

export async function updateHolders(connection: Connection): Promise<void> {
  await Promise.all(SABER_KINDS.map((kind) => updateThoroughly(asMember(connection), kind)));
}

/** The public items that show a file of one of these private ones. */
export async function publicHolders(connection: Connection, hidden: Saber[]): Promise<Saber[]> {
  const keysOf = ({ content }: Saber): string[] =>
    content.flatMap(({ hash_sum }) => bytesKeyOf(hash_sum) || []);
  const keys = new Set(hidden.filter(({ is_public }) => !is_public).flatMap(keysOf));
  if (keys.size === 0) return [];
  await updateHolders(connection);
  const holders: Saber[] = [];
  for (const kind of SABER_KINDS) {
    for await (const item of catalogRecords(connection, kind))
      if (item.is_public && keysOf(item).some((key) => keys.has(key))) holders.push(item);
  }
  return holders;
}
