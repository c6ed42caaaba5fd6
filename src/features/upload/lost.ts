/** The files that `imports verify` found lost or rotten in items that still list them. An upload gives them back. */
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import type { LostPlace } from '../../engine/send/give-back.js';
import type { MucuaFolders } from '../../store/folders.js';
import { FORMATS } from '../../store/formats.js';
import { SharedLog } from '../../store/shared-log.js';

export interface LostFile extends LostPlace {
  item: ItemLabel;
  /** The identity keys of the file, and of the original that it was copied from. */
  keys: string[];
  /** The item had a cleaned copy, and not the user's own bytes. */
  isCopy: boolean;
}

export class LostFiles {
  readonly #log: SharedLog<LostFile>;

  constructor(folders: MucuaFolders) {
    this.#log = new SharedLog(FORMATS.lostFiles, folders);
  }

  add(item: Saber, { name, hash_sum }: StoredFile, sent: SentFile): void {
    const position = item.content.findIndex((file) => file.hash_sum === hash_sum);
    const caption = item.content[position]?.caption ?? null;
    const keys = [sent, sent.original ?? {}].flatMap(identityKeys);
    const lost = {
      item: labelOf(item),
      name,
      hash_sum,
      caption,
      position,
      keys,
      isCopy: sent.original !== undefined,
    };
    this.#log.set(keyOf(lost), lost);
  }

  find(keys: string[]): LostFile | undefined {
    return this.#log.values().find((lost) => lost.keys.some((key) => keys.includes(key)));
  }

  remove(lost: LostFile): void {
    this.#log.set(keyOf(lost), undefined);
  }
}

function keyOf({ item, hash_sum }: LostFile): string {
  return `${item.smid} ${hash_sum}`;
}
