import { identityKeys, type SentFile } from '../domain/import.js';
import type { SaberId } from '../domain/saber.js';
import type { JournalState } from './journal-state.js';

/** A file that a mucua was seen to hold. It is one string, since a summary may have 100,000 of them. */
export type SentLine = string;

export interface SentRecord {
  item: SaberId;
  /** When its import last ran. */
  at: number;
  hash_sum: string;
  /** It is a picture of an artigo, and so not in the archive. */
  isAttachment: boolean;
}

type Row = [keys: string[], size: number, item: SaberId, at: number, hash_sum: string, isAttachment: boolean];

/** Enough of a digest to tell files apart. */
const shortKey = (key: string): string => (/^(url|page):/.test(key) ? key : key.slice(0, 32));

export function sentLinesOf({ items, undoneItems, abandoned, updatedAt }: JournalState): SentLine[] {
  // While it watches for a late write, the import itself may take a file away, to send it again.
  const kept = abandoned.length > 0 ? [] : items.values();
  return [...kept, ...undoneItems].flatMap(({ label: { kind, galaxia_smid, mucua_smid, smid }, files }) => {
    const lineOf = (file: SentFile): SentLine[] => {
      if (file.hash_sum === undefined || file.webCopyOf) return [];
      const item = { kind, galaxia_smid, mucua_smid, smid };
      const keys = identityKeys(file).map(shortKey);
      return [
        JSON.stringify([
          keys,
          file.size,
          item,
          updatedAt,
          file.hash_sum,
          Boolean(file.isAttachment),
        ] satisfies Row),
      ];
    };
    return files.flatMap(lineOf);
  });
}

/** All that this computer has sent to one mucua. It is indexed only once a file is not found there. */
export class SentBefore {
  #index: { lines: Map<string, SentLine[]>; sizes: Set<number> } | undefined;

  constructor(private readonly lines: SentLine[]) {}

  hasSize(size: number): boolean {
    return this.#indexed().sizes.has(size);
  }

  /** The latest first. */
  find(keys: string[]): SentRecord[] {
    const lines = new Set(keys.flatMap((key) => this.#indexed().lines.get(shortKey(key)) ?? []));
    const records = [...lines].map((line) => {
      const [, , item, at, hash_sum, isAttachment] = JSON.parse(line) as Row;
      return { item, at, hash_sum, isAttachment };
    });
    return records.sort((first, second) => second.at - first.at);
  }

  #indexed(): { lines: Map<string, SentLine[]>; sizes: Set<number> } {
    if (this.#index) return this.#index;
    const index = { lines: new Map<string, SentLine[]>(), sizes: new Set<number>() };
    for (const line of this.lines) {
      const [keys, size] = JSON.parse(line) as Row;
      for (const key of keys) index.lines.set(key, [...(index.lines.get(key) ?? []), line]);
      index.sizes.add(size);
    }
    return (this.#index = index);
  }
}
