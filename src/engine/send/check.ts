/** What the mucua really kept of the files that it accepted. */
import { labelOf, type SentFile } from '../../domain/import.js';
import type { Saber, SaberId, StoredFile } from '../../domain/saber.js';
import type { Journal } from '../../store/journal.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { type ManyReads, readMany } from '../catalog/read-many.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { type CanResend, keepFiles } from '../keep.js';
import { recordWrite, withOwnEntry } from '../record.js';
import { detachFiles } from '../remove.js';
import { type Loss, type LossKind, lossOf } from './cleanup.js';
import type { Writer } from './journalled.js';
import { looseName, placeAll, placeFiles, provenCopies } from './placement.js';

export interface Check {
  canResend: CanResend;
  /** Whether this very run sent it. */
  wasSentNow(smid: string, file: SentFile): boolean;
  /** Ask for each item, and never for a listing. */
  isOneByOne?: boolean;
  /** Records that the mucua has just listed. */
  listed?: Map<string, Saber>;
}

export function uncheckedIn(item: ImportedItem | undefined): SentFile[] {
  return item?.files.filter(({ hash_sum }) => hash_sum === undefined) ?? [];
}

/** A sent file, and the file on the mucua that it seems to have become. */
interface Placed {
  saber: Saber;
  file: SentFile;
  onMucua: StoredFile;
}

/** Looks on the mucua for each file that was not checked yet, and records its checksum. Gives those that are not there. */
export async function checkStored(
  writer: Writer,
  journal: Journal,
  check: Check,
  items: Iterable<ImportedItem> = journal.state.items.values(),
): Promise<Loss[]> {
  const { stored } = writer;
  const losses: Loss[] = [];
  const unproven: Placed[] = [];

  await readUnchecked(writer, journal, check, items, ({ smid }, saber) => {
    const imported = journal.state.items.get(smid);
    const placed = placeAll(saber, imported?.files ?? []);
    for (const file of uncheckedIn(imported)) {
      const onMucua = placed.get(file);
      if (!saber || !onMucua) losses.push(recordLoss(journal, smid, file, 'upload_not_kept'));
      else if (stored.checksums.proves(onMucua, file.digests)) recordChecksum(journal, smid, file, onMucua);
      else unproven.push({ saber, file, onMucua });
    }
    if (saber) stored.remember(saber, true);
    else stored.forget(smid);
  });

  // These come last: one match above shows that this mucua's checksums are reliable.
  for (const placed of unproven) {
    const loss = await checkUnproven(writer, journal, check, placed);
    if (loss) losses.push(loss);
  }
  return losses;
}

/** Reads each item that has unchecked files, with as few requests as it can. */
async function readUnchecked(
  { connection }: Writer,
  journal: Journal,
  { listed, isOneByOne }: Check,
  items: Iterable<ImportedItem>,
  onItem: ManyReads['onItem'],
): Promise<void> {
  function isCurrent({ smid, content }: Saber): boolean {
    const files = uncheckedIn(journal.state.items.get(smid));
    return placeFiles(content, files).size === files.length;
  }
  const ids: SaberId[] = [];
  for (const { label } of [...items].filter((item) => uncheckedIn(item).length > 0)) {
    const saber = listed?.get(label.smid);
    if (saber && isCurrent(saber)) {
      // The catalogue is told of a record that is read alone, but not of one in a page.
      connection.client.api.link.onSaber?.({ event: 'read', id: label, item: saber });
      onItem(label, saber);
    } else ids.push(label);
  }
  if (isOneByOne) for (const id of ids) onItem(id, await readIfExists(connection, id));
  else await readMany(connection, { ids, isCurrent, onItem });
}

/** For a file whose checksum does not match. It is downloaded and compared before it is called damaged. */
async function checkUnproven(
  { connection, stored }: Writer,
  journal: Journal,
  check: Check,
  { saber, file, onMucua }: Placed,
): Promise<Loss | undefined> {
  const { checksums } = stored;
  const { smid } = saber;
  const { files = [], isAdopted } = journal.state.items.get(smid) ?? {};
  const isSuspect = checksums.contradicts(onMucua, file.digests);
  if (isSuspect && !check.canResend(file)) return undefined;

  const { name } = onMucua;
  const isNameRepeated = name !== null && saber.content.filter((each) => each.name === name).length > 1;
  if (!file.url && (isAdopted || isNameRepeated)) {
    // Another computer may be filling the same item, so a name proves nothing.
    const [copy] = await provenCopies(checksums, saber, file, files);
    stored.remember(saber, true);
    if (!copy) return recordLoss(journal, smid, file, 'upload_not_kept');
    recordChecksum(journal, smid, file, copy);
    return undefined;
  }

  const wasSentNow = check.wasSentNow(smid, file);
  const isRenamed = !file.url && name !== null && looseName(name) !== looseName(file.name);
  const differs = (isSuspect || isRenamed) && (await checksums.hasSameBytes(saber, onMucua, file)) === false;
  if (!differs) {
    recordChecksum(journal, smid, file, onMucua, !wasSentNow || undefined);
    return undefined;
  }
  // Under another name, days later, or in an artigo, other bytes may be somebody's work and not damage.
  const isDamaged = wasSentNow && !isRenamed && saber.kind === 'midia';
  if (isDamaged && check.canResend(file)) await removeDamaged(connection, saber, onMucua);
  const loss = recordLoss(journal, smid, file, isDamaged ? 'upload_damaged' : 'upload_not_kept');
  await stored.refresh(saber);
  return loss;
}

/** Damage looks just like a file that somebody put in the place of ours a moment ago. So it is kept, and named. */
function removeDamaged(given: Connection, item: Saber, damaged: StoredFile): Promise<void> {
  return recordWrite(withOwnEntry(given), 'midia detach', async (connection, { announce, keptFolder }) => {
    const files = item.content.filter(({ hash_sum }) => hash_sum === damaged.hash_sum);
    const receipt = await keepFiles(connection, keptFolder, item, files, { keep: 'files' });
    if (!receipt) return;
    const order = item.content.map(({ hash_sum, name }) => ({ hash_sum, name }));
    announce({ is: 'detached', item: labelOf(item), wasPublic: item.is_public, order, files: receipt.files });
    await detachFiles(connection, receipt);
    connection.events.emit('aftermath', 'other_bytes_removed', labelOf(item));
  });
}

function recordChecksum(
  journal: Journal,
  smid: string,
  { name }: SentFile,
  { hash_sum }: StoredFile,
  isPresumed?: true,
): void {
  journal.write({ is: 'bound', smid, name, hash_sum, isPresumed });
}

function recordLoss(journal: Journal, smid: string, file: SentFile, kind: LossKind): Loss {
  journal.write({ is: 'dropped', smid, name: file.name });
  return lossOf(smid, file, kind);
}
