import type { Place, Saber } from '../../../domain/saber.js';
import { shortDigest } from '../../../store/downloads.js';
import type { Connection } from '../../core/connection.js';
import { Sums } from '../../core/sums.js';
import type { KeptFile } from '../bag/entry.js';

/** Finds what another computer has restored: an item with a new smid, but the same fields and the same bytes. */
export class Twins {
  readonly #candidates = new Map<string, Saber[]>();
  readonly #sums: Sums;

  constructor(connection: Connection) {
    this.#sums = new Sums(connection);
  }

  add(item: Saber): void {
    const key = likenessOf(item, item);
    this.#candidates.set(key, [...(this.#candidates.get(key) ?? []), item]);
  }

  /** Each item on the mucua answers for only one in the bag. */
  async take(record: Saber, files: KeptFile[], place: Place): Promise<Saber | undefined> {
    const candidates = this.#candidates.get(likenessOf(record, place)) ?? [];
    for (const [index, candidate] of candidates.entries())
      if (await this.#holds(candidate, files)) return candidates.splice(index, 1)[0];
    return undefined;
  }

  async #holds(item: Saber, files: KeptFile[]): Promise<boolean> {
    if (item.content.length !== files.length) return false;
    for (const [index, { hash_sum, size, sha256 }] of files.entries()) {
      const file = item.content[index];
      if (hash_sum && file?.hash_sum === hash_sum) continue;
      if (!file || !(await this.#sums.isSame(item, file, { size, digests: { sha256 } }))) return false;
    }
    return true;
  }
}

/** Without the visibility: an item that was hidden since must not get a public twin. */
function likenessOf(item: Saber, { galaxia_smid }: Place): string {
  const { type, title, description, tags, contributor, author, date, rights } = item;
  const fields = [galaxia_smid, type, title, description, tags, contributor, author, date, rights];
  return shortDigest(JSON.stringify(fields).normalize('NFC'));
}
