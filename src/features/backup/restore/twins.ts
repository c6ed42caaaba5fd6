import type { Directory } from '../../../domain/directory.js';
import type { Place, Saber } from '../../../domain/saber.js';
import { shortDigest } from '../../../domain/sums.js';
import { Checksums } from '../../../engine/checksums.js';
import type { Connection } from '../../../engine/connection.js';
import { type Entry, keptAs, type KeptFile } from '../bag/entry.js';

/** Finds what another computer has restored: an item with a new smid, but the same fields and the same bytes. */
export class Twins {
  readonly #candidates = new Map<string, Saber[]>();
  readonly #sums: Checksums;

  constructor(connection: Connection) {
    this.#sums = new Checksums(connection);
  }

  add(item: Saber): void {
    const key = likenessOf(item, item.galaxia_smid);
    this.#candidates.set(key, [...(this.#candidates.get(key) ?? []), item]);
  }

  /** Each item on the mucua answers for only one in the bag. */
  async take(record: Saber, files: KeptFile[], place: Place): Promise<Saber | undefined> {
    const candidates = this.#candidates.get(likenessOf(record, place.galaxia_smid)) ?? [];
    for (const [index, candidate] of candidates.entries())
      if (await this.#holds(candidate, files)) return candidates.splice(index, 1)[0];
    return undefined;
  }

  async #holds(item: Saber, files: KeptFile[]): Promise<boolean> {
    if (item.content.length !== files.length) return false;
    for (const [index, { hash_sum, size, sha256 }] of files.entries()) {
      const file = item.content[index];
      if (hash_sum && file?.hash_sum === hash_sum) continue;
      if (!file || !(await this.#sums.hasSameBytes(item, file, { size, digests: { sha256 } }))) return false;
    }
    return true;
  }
}

/** The smids of the deleted items that the bag also holds as they came back: with the same fields and bytes, and lost later or never. */
export function cameBackIn(entries: Entry[], { galaxias }: Directory): Set<string> {
  const keyOf = ({ item, files }: Entry): string => {
    // A galaxia that was restored has another smid too.
    const galaxia = galaxias.find(({ smid }) => smid === item.galaxia_smid)?.name ?? item.galaxia_smid;
    const bytes = item.content.map((file) => keptAs(files, file)?.sha256 ?? file.hash_sum);
    return `${likenessOf(item, galaxia)} ${bytes.join()}`;
  };
  const endOf = ({ lostAt }: Entry): number => (lostAt ? Date.parse(lostAt) : Infinity);
  const lost = entries.filter(({ lostAt }) => lostAt);
  const lastEnds = new Map(lost.map((entry) => [keyOf(entry), 0]));
  for (const entry of lost.length > 0 ? entries : []) {
    const key = keyOf(entry);
    if (endOf(entry) > (lastEnds.get(key) ?? Infinity)) lastEnds.set(key, endOf(entry));
  }
  const earlier = lost.filter((entry) => endOf(entry) < (lastEnds.get(keyOf(entry)) ?? 0));
  return new Set(earlier.map(({ item }) => item.smid));
}

/** Without the visibility: an item that was hidden since must not get a public twin. */
function likenessOf(item: Saber, galaxia: string): string {
  const { type, title, description, tags, contributor, author, date, rights } = item;
  const fields = [galaxia, type, title, description, tags, contributor, author, date, rights];
  return shortDigest(JSON.stringify(fields).normalize('NFC'));
}
