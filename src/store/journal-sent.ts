import { dirname, join, resolve } from 'node:path';
import { identityKeys, type SentFile } from '../domain/import.js';
import { keysToFile } from '../domain/picture.js';
import type { SaberId } from '../domain/saber.js';
import { shortDigest } from '../domain/sums.js';
import type { ImportedItem, JournalState } from './journal-state.js';

/** A file that a mucua was seen to hold. It is one JSON string, to save memory: there may be 100,000. */
export type PackedFile = string;

export interface SentRecord {
  item: SaberId;
  /** When its import last ran. */
  at: number;
  hash_sum: string;
  /** Of the user's own file. */
  size: number;
  /** It is a picture of an artigo, and so not in the archive. */
  isAttachment: boolean;
  /** Its item was created private. */
  wasPrivate: boolean;
  /** This computer took it back, by undoing its import. */
  wasUndone: boolean;
}

/** `flags` are 1 or 0, for `isAttachment`, `wasPrivate` and `wasUndone`. */
type Unpacked = [
  keys: string[],
  sizes: number[],
  item: SaberId,
  at: number,
  hash_sum: string,
  flags: number[],
];

/** Enough of a digest to tell files apart. */
const shortKey = (key: string): string => (/^(url|page):/.test(key) ? key : key.slice(0, 32));

/** Finds what was sent from this absolute path, whatever its bytes were. */
export function pathKey(path: string): string {
  return `path:${shortDigest(path.normalize('NFC'))}`;
}

/** Finds the items that `--group folder` made of this folder. */
export function folderKey(folder: string): string {
  return pathKey(join(folder, '/'));
}

export function packSentFiles({
  items,
  undoneItems,
  abandoned,
  updatedAt,
  request,
}: JournalState): PackedFile[] {
  // The import itself may take a file out of the item that a late write is about, to send it again.
  const isWatched = ({ label, signature }: ImportedItem): boolean =>
    abandoned.some((late) => (late.is === 'send' ? late.smid === label.smid : late.signature === signature));
  const kept = [...items.values()].filter((item) => !isWatched(item));
  const undone = new Set(undoneItems);
  return [...kept, ...undone].flatMap((imported) => {
    const {
      label: { kind, galaxia_smid, mucua_smid, smid },
      files,
      wasPrivate,
      cwd = '/',
    } = imported;
    let needsFolderKey = request?.group === 'folder' && kind === 'midia';
    const pack = (file: SentFile): PackedFile[] => {
      if (file.hash_sum === undefined || file.webCopyOf) return [];
      const item = { kind, galaxia_smid, mucua_smid, smid };
      const { original = file, path, isAttachment } = file;
      const keys = new Set([...identityKeys(file), ...identityKeys(original)].map(shortKey));
      keys.add(pathKey(resolve(cwd, path)));
      for (const key of keysToFile(file.picture)) keys.add(key);
      if (needsFolderKey) keys.add(folderKey(dirname(resolve(cwd, path))));
      needsFolderKey = false;
      const flags = [isAttachment, wasPrivate, undone.has(imported)].map((flag) => (flag ? 1 : 0));
      const fields: Unpacked = [[...keys], [file.size, original.size], item, updatedAt, file.hash_sum, flags];
      return [JSON.stringify(fields)];
    };
    return files.flatMap(pack);
  });
}

export function unpacked(file: PackedFile): SentRecord {
  const [, [, size = 0], item, at, hash_sum, flags] = JSON.parse(file) as Unpacked;
  const [isAttachment = false, wasPrivate = false, wasUndone = false] = flags.map(Boolean);
  return { item, at, hash_sum, size, isAttachment, wasPrivate, wasUndone };
}

/** All that this computer has sent to one mucua. The index is built at the first question, which most runs never ask. */
export class SentBefore {
  #index: { files: Map<string, PackedFile[]>; sizes: Set<number> } | undefined;

  constructor(private readonly files: PackedFile[]) {}

  get isEmpty(): boolean {
    return this.files.length === 0;
  }

  hasSize(size: number): boolean {
    return this.#indexed().sizes.has(size);
  }

  /** The latest first. */
  find(keys: string[]): SentRecord[] {
    const files = new Set(keys.flatMap((key) => this.#indexed().files.get(shortKey(key)) ?? []));
    return [...files].map(unpacked).sort((first, second) => second.at - first.at);
  }

  #indexed(): { files: Map<string, PackedFile[]>; sizes: Set<number> } {
    if (this.#index) return this.#index;
    const index = { files: new Map<string, PackedFile[]>(), sizes: new Set<number>() };
    for (const file of this.files) {
      const [keys, sizes] = JSON.parse(file) as Unpacked;
      for (const key of keys) index.files.set(key, [...(index.files.get(key) ?? []), file]);
      for (const size of sizes) index.sizes.add(size);
    }
    return (this.#index = index);
  }
}
