import { randomBytes } from 'node:crypto';
import { basename } from 'node:path';
import type { ItemLabel } from '../domain/import.js';
import type { Fields } from '../domain/saber.js';
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf } from './formats.js';
import { CacheFile, ignoreDiskErrors, namesIn, writePrivateFile } from './json-file.js';

/** One try of a write to an item, which the mucua has not answered. It may still do it. */
export interface Doubt {
  id: string;
  item: ItemLabel;
  /** When it was sent, or when its reply was lost. */
  at: number;
  graceSeconds: number;
  does: 'update' | 'attach' | 'detach' | 'delete';
  /** The parts that it changes, as they were before. It has landed when one differs, or the item is gone. */
  before: Record<string, string>;
  /** An update carries every field, so a late one takes back whatever was written meanwhile. */
  carries?: Fields;
  /** The fields as a later write of this computer left them. */
  later?: Fields;
}

/** One file for each doubt, so that no two runs need a lock. The folder is nearly always empty. */
export class Doubts {
  constructor(private readonly folders: MucuaFolders) {}

  all(): Doubt[] {
    return this.#read('');
  }

  about({ smid }: { smid: string }): Doubt[] {
    return this.#read(`${shortDigest(smid)}-`);
  }

  open(facts: Omit<Doubt, 'id'>): Doubt {
    const doubt = { ...facts, id: `${shortDigest(facts.item.smid)}-${randomBytes(4).toString('hex')}` };
    this.save(doubt);
    return doubt;
  }

  /** It outlives a kill. No write is still on its way after a power cut, so nothing waits for the disk. */
  save(doubt: Doubt): void {
    const text = JSON.stringify({ version: FORMATS.doubt.version, ...doubt });
    ignoreDiskErrors(() => writePrivateFile(this.#file(doubt.id).path, text, { fsync: false }));
  }

  close({ id }: Doubt): void {
    this.#file(id).remove();
  }

  /** The oldest first. */
  #read(prefix: string): Doubt[] {
    return namesIn(folderOf(FORMATS.doubt, this.folders))
      .filter((name) => name.startsWith(prefix) && name.endsWith('.json'))
      .flatMap((name) => this.#file(basename(name, '.json')).read() ?? [])
      .sort((first, second) => first.at - second.at);
  }

  #file(id: string): CacheFile<Doubt> {
    return new CacheFile(pathOf(FORMATS.doubt, this.folders, id), FORMATS.doubt);
  }
}
