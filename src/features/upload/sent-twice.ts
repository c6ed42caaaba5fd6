/** Two computers that upload the same file at once each find it absent. Neither deletes its item, since both might. */
import { identityKeys, type SentFile } from '../../domain/import.js';
import { groupBy } from '../../domain/lists.js';
import type { Saber, SaberKind, StoredFile } from '../../domain/saber.js';
import { catalogRecords } from '../../engine/catalog/catalog.js';
import type { JournalWriter } from '../../engine/send/journalled.js';
import { sumKey } from '../../engine/send/placement.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { ImportedItem } from '../../store/journal-state.js';
import type { Entry, Notice } from './entry.js';

/** After more items than this, the final check brings the catalogue up to date. */
const MANY_ITEMS = 20;
/** Besides this run's items and a duplicate for each. */
const SPARE_RECORDS = 10;

interface Sent {
  smid: string;
  file: SentFile;
}

/** Finds the files of this run that another item has received meanwhile. */
export class SentTwice {
  readonly #filled: ImportedItem[];
  readonly #counts: [SaberKind, number][];

  constructor(
    private readonly writer: JournalWriter,
    uploaded: Entry[],
    private readonly isQuick: boolean,
  ) {
    const smids = new Set(uploaded.flatMap(({ item }) => item?.smid ?? []));
    this.#filled = [...smids].flatMap((smid) => writer.journal.state.items.get(smid) ?? []);
    const byKind = groupBy(this.#filled, ({ label }) => label.kind);
    this.#counts = Array.from(byKind, ([kind, items]) => [kind as SaberKind, items.length]);
  }

  /** They serve the final check too. After many items that check reads the catalogue, and this gives none. */
  async newestRecords(): Promise<Map<string, Saber>> {
    const records = new Map<string, Saber>();
    for (const [kind, count] of this.#counts) {
      if (this.#usesCatalog(count)) continue;
      const wanted = 2 * count + SPARE_RECORDS;
      const perPage = Math.min(wanted, LISTING_PAGE_SIZE);
      for (let page = 1, seen = 0; seen < wanted; page++) {
        const { items, item_count } = await this.writer.connection.client.saberes.find({
          kind,
          page,
          perPage,
        });
        for (const saber of items) records.set(saber.smid, saber);
        seen += items.length;
        if (items.length === 0 || seen >= item_count) break;
      }
    }
    return records;
  }

  async find(newest: Map<string, Saber>): Promise<Notice[]> {
    const { connection, journal } = this.writer;
    const byKey = new Map<string | undefined, Sent[]>();
    for (const { label, files } of this.#filled) {
      for (const file of files.filter(({ isAttachment, webCopyOf }) => !isAttachment && !webCopyOf)) {
        for (const key of [...identityKeys(file), `name:${file.name}`])
          byKey.set(key, [...(byKey.get(key) ?? []), { smid: label.smid, file }]);
      }
    }

    const notices: Notice[] = [];
    for (const [kind, count] of this.#counts) {
      const listed = [...newest.values()].filter((saber) => saber.kind === kind);
      for await (const saber of this.#usesCatalog(count) ? catalogRecords(connection, kind) : listed) {
        if (journal.state.items.has(saber.smid)) continue;
        for (const file of saber.content) {
          const sent = await this.#sameAs(saber, file, byKey);
          if (sent)
            notices.push({ is: 'sent_twice', path: sent.file.path, smid: sent.smid, other: saber.smid });
        }
      }
    }
    return notices;
  }

  async #sameAs(
    saber: Saber,
    file: StoredFile,
    byKey: Map<string | undefined, Sent[]>,
  ): Promise<Sent | undefined> {
    const { stored } = this.writer;
    // What was there before this run has been compared already.
    const wasThere = stored.get(saber.smid)?.content.some(({ hash_sum }) => hash_sum === file.hash_sum);
    if (wasThere && !this.isQuick) return undefined;
    const proven = byKey.get(sumKey(file.hash_sum))?.[0];
    if (proven || stored.checksums.isReliable(file) || !saber.is_local) return proven;
    for (const sent of byKey.get(`name:${file.name}`) ?? []) {
      if (!sent.file.url && (await stored.checksums.hasSameBytes(saber, file, sent.file))) return sent;
    }
    return undefined;
  }

  #usesCatalog(count: number): boolean {
    return count > MANY_ITEMS && !this.isQuick;
  }
}
