/** Two computers that import the same file at once each find it absent. Neither deletes, since both might. */
import { identityKeys, type SentFile } from '../../domain/import.js';
import type { Saber, SaberKind, StoredFile } from '../../domain/saber.js';
import { catalogRecords } from '../../engine/catalog/catalog.js';
import { sumKey } from '../../engine/send/placement.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { ImportedItem } from '../../store/journal-state.js';
import type { ImportRun, Notice } from './run.js';

/** After more items than this, the final check has brought the catalogue up to date. */
const MANY_ITEMS = 20;
/** Besides this run's items and a twin for each. */
const SPARE_RECORDS = 10;

/**
 * The newest records, which serve the final check too. After many items that check reads the catalogue, which it
 * brings up to date, and this gives none.
 */
export async function newestRecords(run: ImportRun): Promise<Map<string, Saber>> {
  const { client } = run.connection;
  const records = new Map<string, Saber>();
  for (const [kind, count] of countsOf(run)) {
    if (usesCatalog(run, count)) continue;
    const wanted = 2 * count + SPARE_RECORDS;
    const perPage = Math.min(wanted, LISTING_PAGE_SIZE);
    for (let page = 1, seen = 0; seen < wanted; page++) {
      const { items, item_count } = await client.saberes.find({ kind, page, perPage });
      for (const saber of items) records.set(saber.smid, saber);
      seen += items.length;
      if (items.length === 0 || seen >= item_count) break;
    }
  }
  return records;
}

function usesCatalog({ plan }: ImportRun, count: number): boolean {
  return count > MANY_ITEMS && !plan.request.isQuick;
}

function filledBy({ entries, journal }: ImportRun): ImportedItem[] {
  const smids = new Set(
    entries.flatMap(({ result, item }) => (result === 'uploaded' && item ? item.smid : [])),
  );
  return [...smids].flatMap((smid) => journal.state.items.get(smid) ?? []);
}

function countsOf(run: ImportRun): Map<SaberKind, number> {
  const counts = new Map<SaberKind, number>();
  for (const { label } of filledBy(run)) counts.set(label.kind, (counts.get(label.kind) ?? 0) + 1);
  return counts;
}

interface Sent {
  smid: string;
  file: SentFile;
}

/** The files of this run that another item has received meanwhile. */
export async function findTwins(run: ImportRun, newest: Map<string, Saber>): Promise<Notice[]> {
  const { connection, journal, stored, plan } = run;
  const byKey = new Map<string | undefined, Sent[]>();
  for (const { label, files } of filledBy(run)) {
    for (const file of files.filter(({ isAttachment, webCopyOf }) => !isAttachment && !webCopyOf)) {
      for (const key of [...identityKeys(file), `name:${file.name}`])
        byKey.set(key, [...(byKey.get(key) ?? []), { smid: label.smid, file }]);
    }
  }

  async function originalOf(saber: Saber, held: StoredFile): Promise<Sent | undefined> {
    const proven = byKey.get(sumKey(held.hash_sum))?.[0];
    // What was there before this run has been compared already.
    const wasThere = stored.get(saber.smid)?.content.some(({ hash_sum }) => hash_sum === held.hash_sum);
    if (wasThere && !plan.request.isQuick) return undefined;
    if (proven || stored.sums.isReliable(held) || !saber.is_local) return proven;
    for (const sent of byKey.get(`name:${held.name}`) ?? []) {
      if (!sent.file.url && (await stored.sums.hasSameBytes(saber, held, sent.file))) return sent;
    }
    return undefined;
  }

  const twins: Notice[] = [];
  for (const [kind, count] of countsOf(run)) {
    const listed = [...newest.values()].filter((saber) => saber.kind === kind);
    for await (const saber of usesCatalog(run, count) ? catalogRecords(connection, kind) : listed) {
      if (journal.state.items.has(saber.smid)) continue;
      for (const held of saber.content) {
        const sent = await originalOf(saber, held);
        if (sent) twins.push({ is: 'twin', path: sent.file.path, smid: sent.smid, other: saber.smid });
      }
    }
  }
  return twins;
}
