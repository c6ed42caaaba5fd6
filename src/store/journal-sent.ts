import { identityKeys, type SentFile } from '../domain/import.js';
import type { SaberId } from '../domain/saber.js';
import type { JournalState } from './journal-state.js';

/** A file that a mucua was seen to hold. It is one JSON string, to save memory: there may be 100,000. */
export type PackedFile = string;

export interface SentRecord {
  item: SaberId;
  /** When its import last ran. */
  at: number;
  hash_sum: string;
  /** It is a picture of an artigo, and so not in the archive. */
  isAttachment: boolean;
}

type Unpacked = [
  keys: string[],
  size: number,
  item: SaberId,
  at: number,
  hash_sum: string,
  isAttachment: boolean,
];

/** Enough of a digest to tell files apart. */
const shortKey = (key: string): string => (/^(url|page):/.test(key) ? key : key.slice(0, 32));

export function packSentFiles({ items, undoneItems, abandoned, updatedAt }: JournalState): PackedFile[] {
  // While it watches for a late write, the import itself may take a file away, to send it again.
  const kept = abandoned.length > 0 ? [] : items.values();
  return [...kept, ...undoneItems].flatMap(({ label: { kind, galaxia_smid, mucua_smid, smid }, files }) => {
    const pack = (file: SentFile): PackedFile[] => {
      if (file.hash_sum === undefined || file.webCopyOf) return [];
      const item = { kind, galaxia_smid, mucua_smid, smid };
      const keys = identityKeys(file).map(shortKey);
      const fields: Unpacked = [keys, file.size, item, updatedAt, file.hash_sum, Boolean(file.isAttachment)];
      return [JSON.stringify(fields)];
    };
    return files.flatMap(pack);
  });
}

/** All that this computer has sent to one mucua. The index is built at the first question, which most runs never ask. */
export class SentBefore {
  #index: { files: Map<string, PackedFile[]>; sizes: Set<number> } | undefined;

  constructor(private readonly files: PackedFile[]) {}

  hasSize(size: number): boolean {
    return this.#indexed().sizes.has(size);
  }

  /** The latest first. */
  find(keys: string[]): SentRecord[] {
    const files = new Set(keys.flatMap((key) => this.#indexed().files.get(shortKey(key)) ?? []));
    const records = [...files].map((file) => {
      const [, , item, at, hash_sum, isAttachment] = JSON.parse(file) as Unpacked;
      return { item, at, hash_sum, isAttachment };
    });
    return records.sort((first, second) => second.at - first.at);
  }

  #indexed(): { files: Map<string, PackedFile[]>; sizes: Set<number> } {
    if (this.#index) return this.#index;
    const index = { files: new Map<string, PackedFile[]>(), sizes: new Set<number>() };
    for (const file of this.files) {
      const [keys, size] = JSON.parse(file) as Unpacked;
      for (const key of keys) index.files.set(key, [...(index.files.get(key) ?? []), file]);
      index.sizes.add(size);
    }
    return (this.#index = index);
  }
}
