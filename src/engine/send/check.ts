/** What the mucua really kept of the files that it accepted. */
import type { SentFile } from '../../domain/import.js';
import type { Saber, SaberId, StoredFile } from '../../domain/saber.js';
import type { Journal } from '../../store/journal.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { readMany } from '../catalog/read-many.js';
import { detachFile, readIfExists } from '../items.js';
import { type CanResend, type Loss, lossOf } from './cleanup.js';
import { looseName, placeAll, placeFiles, provenCopies } from './placement.js';
import type { Writer } from './recover.js';

export interface Check {
  canResend: CanResend;
  /** Whether this very run sent it. */
  isFresh(smid: string, file: SentFile): boolean;
  /** Ask for each item, and never for a listing. */
  isOneByOne?: boolean;
  /** Records that the mucua has just listed. */
  listed?: Map<string, Saber>;
}

export function uncheckedIn(item: ImportedItem | undefined): SentFile[] {
  return item?.files.filter(({ hash_sum }) => hash_sum === undefined) ?? [];
}

/** Finds each file not yet seen on the mucua, and notes the sum that it has there. */
export async function checkStored(
  writer: Writer,
  journal: Journal,
  check: Check,
  among: Iterable<ImportedItem> = journal.state.items.values(),
): Promise<Loss[]> {
  const { connection, stored } = writer;
  const { items } = journal.state;
  const losses: Loss[] = [];
  const unproven: { saber: Saber; file: SentFile; held: StoredFile }[] = [];
  const lose = (loss: Loss): void => {
    journal.write({ is: 'dropped', smid: loss.smid, name: loss.file.name });
    losses.push(loss);
  };
  const bind = (smid: string, { name }: SentFile, { hash_sum }: StoredFile, isPresumed?: true): void =>
    journal.write({ is: 'bound', smid, name, hash_sum, isPresumed });

  function onItem({ smid }: SaberId, saber: Saber | undefined): void {
    const placed = placeAll(saber, items.get(smid)?.files ?? []);
    for (const file of uncheckedIn(items.get(smid))) {
      const held = placed.get(file);
      if (!saber || !held) lose(lossOf(smid, file, 'upload_not_kept'));
      else if (stored.sums.proves(held, file.digests)) bind(smid, file, held);
      else unproven.push({ saber, file, held });
    }
    if (saber) stored.take(saber, true);
    else stored.forget(smid);
  }
  function isCurrent({ smid, content }: Saber): boolean {
    const files = uncheckedIn(items.get(smid));
    return placeFiles(content, files).size === files.length;
  }
  const ids: SaberId[] = [];
  for (const { label } of [...among].filter((item) => uncheckedIn(item).length > 0)) {
    const saber = check.listed?.get(label.smid);
    if (saber && isCurrent(saber)) {
      // The catalogue hears of a record that is read alone, but not of one in a page.
      connection.client.api.link.onSaber?.({ event: 'read', id: label, item: saber });
      onItem(label, saber);
    } else ids.push(label);
  }
  if (check.isOneByOne) for (const id of ids) onItem(id, await readIfExists(connection, id));
  else await readMany(connection, { ids, isCurrent, onItem });

  // Any one match above has made a mismatch suspect. Still, only the bytes themselves may condemn a file.
  for (const { saber, file, held } of unproven) {
    const { smid } = saber;
    const { files = [], isAdopted } = items.get(smid) ?? {};
    const isSuspect = stored.sums.contradicts(held, file.digests);
    if (isSuspect && !check.canResend(file)) continue;
    const isFresh = check.isFresh(smid, file);
    const isRenamed = !file.url && held.name !== null && looseName(held.name) !== looseName(file.name);
    const hasNamesakes =
      saber.content.filter(({ name }) => name === held.name).length > 1 && held.name !== null;
    if (!file.url && (isAdopted || hasNamesakes)) {
      // Another computer may be filling the same item, so its name says nothing.
      const [copy] = await provenCopies(stored.sums, saber, file, files);
      if (copy) bind(smid, file, copy);
      else lose(lossOf(smid, file, 'upload_not_kept'));
      stored.take(saber, true);
    } else if ((isSuspect || isRenamed) && (await stored.sums.hasSameBytes(saber, held, file)) === false) {
      // Other bytes may be someone's work rather than damage: under another name, days later, or in an artigo.
      const isDamage = isFresh && !isRenamed && saber.kind === 'midia';
      if (isDamage) await detachFile(connection, saber, held);
      lose(lossOf(smid, file, isDamage ? 'upload_damaged' : 'upload_not_kept'));
      await stored.refresh(saber);
    } else bind(smid, file, held, !isFresh || undefined);
  }
  return losses;
}
