import { Failure, type FailureKind, isFailure, stopsBatch, toFailure } from '../../domain/failure.js';
import type { ItemLabel, SentFile } from '../../domain/import.js';
import type { Saber, SaberId, StoredFile } from '../../domain/saber.js';
import type { Journal } from '../../store/journal.js';
import type { CreateIntent, Intent, SendIntent } from '../../store/journal-state.js';
import type { Connection } from '../connection.js';
import { fieldsForCreate, readIfExists } from '../items.js';
import { type CanResend, type Receipt, receiptForEmpty, receiptForResending } from '../keep.js';
import { deleteItem, detachFiles } from '../remove.js';
import { isPastWatching } from '../write.js';
import { adoptCreated, type Writer } from './journalled.js';
import { placeFiles, provenCopies } from './placement.js';
import { wasDescribedSince } from './take-back.js';

const NOT_SENT_OR_REFUSED: FailureKind[] = [
  'not_allowed',
  'not_offered',
  'rejected',
  'too_big_to_keep',
  'no_room_to_keep',
  'nothing_to_keep',
  'changed_meanwhile',
  'declined',
];

/** Looks again for the writes that were given up, since the mucua may have done them late. */
export async function findLateWrites(
  writer: Writer,
  journal: Journal,
  canResend: CanResend,
  { movesIntoLate = true } = {},
): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const intent of journal.state.abandoned) {
    const isOld = isPastWatching(intent);
    if (intent.is === 'send') losses.push(...(await removeLateDuplicate(writer, journal, intent, canResend)));
    const isFound = intent.is === 'create' && (await adoptCreated(writer, journal, intent));
    if (isFound && movesIntoLate)
      losses.push(...(await moveIntoLateItem(writer, journal, intent, canResend)));
    if (isFound || isOld) journal.write({ is: 'cleared', at: intent.at });
  }
  return losses;
}

/**
 * A late item is adopted, and so cannot be deleted. The one that was created in its place can: its files are then
 * sent again, into the late one, and nothing is left empty.
 */
async function moveIntoLateItem(
  { connection, stored }: Writer,
  journal: Journal,
  { signature }: CreateIntent,
  canResend: CanResend,
): Promise<Loss[]> {
  const own = [...journal.state.items.values()].findLast(
    (item) => item.signature === signature && !item.isAdopted,
  );
  const saber = own?.files.every(canResend) && (await stored.refresh(own.label));
  if (!own || !saber || wasDescribedSince(saber, own) || saber.content.length !== own.files.length) return [];
  for (const file of own.files) {
    if ((await provenCopies(stored.checksums, saber, file, own.files)).length === 0) return [];
  }
  const receipt = receiptForResending('item', saber, saber.content, { sent: own.files, canResend });
  if (!receipt || !(await deleteIfAllowed(connection, journal, receipt))) return [];
  stored.forget(saber.smid);
  return own.files.map((file) => lossOf(saber.smid, file, 'upload_not_kept'));
}

async function removeLateDuplicate(
  { connection, stored }: Writer,
  journal: Journal,
  intent: Intent & SendIntent,
  canResend: CanResend,
): Promise<Loss[]> {
  const { smid, file } = intent;
  const imported = journal.state.items.get(smid);
  const saber = imported && (await stored.refresh(imported.label));
  if (!saber) return [];
  const [first, ...others] = await provenCopies(stored.checksums, saber, file, imported.files);
  if (!first) return [];
  if (!imported.files.some(({ name }) => name === file.name)) {
    journal.write(intent, { is: 'sent' });
    stored.remember(saber, true);
  }
  const second = others.find(({ name }) => name === first.name);
  if (!second?.hash_sum || !canResend(file)) return [];

  // The mucua removes by checksum. Every file with that checksum may go, and is then sent once more.
  const placed = placeFiles(saber.content, imported.files);
  const atRisk = imported.files.filter((each) => placed.get(each)?.hash_sum === second.hash_sum);
  const receipt = receiptForResending('files', saber, [second], { sent: atRisk, canResend });
  if (!receipt) return [];
  if (first.hash_sum === second.hash_sum && (await refusesFiles(connection, saber))) return [];
  // First, so that a run which is stopped after the removal sends the file again.
  journal.write({ is: 'dropped', smid, name: file.name });
  journal.flush();
  await detachFiles(connection, receipt);
  const remaining = (await stored.refresh(saber))?.content ?? [];
  const isLeft = ({ name }: StoredFile): boolean => remaining.some((onMucua) => onMucua.name === name);
  if (isLeft(first))
    journal.write(intent, { is: 'sent' }, { is: 'bound', smid, name: file.name, hash_sum: first.hash_sum });
  const lost = atRisk.filter((each) => {
    const onMucua = placed.get(each);
    return each.name !== file.name && onMucua && !isLeft(onMucua);
  });
  for (const { name } of lost) journal.write({ is: 'dropped', smid, name });
  return [...(isLeft(first) ? [] : [file]), ...lost].map((each) => lossOf(smid, each, 'upload_not_kept'));
}

/** Where publishing is a call of its own, a published item may take no more files. */
async function refusesFiles(connection: Connection, { kind, status }: Saber): Promise<boolean> {
  if (connection.learned.read()?.publishedTakesFiles) return false;
  return status === 'published' && (await fieldsForCreate(connection, kind, { status })).status !== status;
}

/** Deletes the items that this import created and that hold nothing. Gives the empty ones that stay. */
export async function removeEmpties(
  writer: Writer,
  journal: Journal,
  mayBeFilled = false,
): Promise<Leftover[]> {
  const leftovers: Leftover[] = [];
  for (const imported of [...journal.state.items.values()]) {
    const { label, signature, files, isAdopted } = imported;
    if (!signature || files.length > 0) continue;
    const receipt = receiptForEmpty(await readIfExists(writer.connection, label));
    // If somebody else has put a file in it, it is theirs now.
    if (!receipt) journal.write({ is: 'gone', smid: label.smid });
    else if (isAdopted || wasDescribedSince(receipt.item, imported)) {
      leftovers.push({ ...label, isSpared: true });
      // While its file may still come, it is kept for the next run to fill.
      if (!mayBeFilled) journal.write({ is: 'gone', smid: label.smid });
    } else if (await deleteIfAllowed(writer.connection, journal, receipt)) writer.stored.forget(label.smid);
    else leftovers.push(label);
  }
  return leftovers;
}

/** An empty item that the mucua would not delete, or that bbx spares since it may be somebody else's work. */
export type Leftover = ItemLabel & { isSpared?: true };

export async function deleteIfAllowed(
  connection: Connection,
  journal: Journal,
  receipt: Receipt<'item'>,
): Promise<boolean> {
  try {
    await deleteOwn(journal, receipt.item, () => deleteItem(connection, receipt));
    return true;
  } catch (error) {
    const failure = toFailure(error);
    if (stopsBatch(failure) && failure.kind !== 'not_allowed') throw failure;
    return false;
  }
}

/** Has the journal follow the deletion of an item that its import created. */
export async function deleteOwn(
  journal: Journal,
  { smid }: SaberId,
  remove: () => Promise<unknown>,
): Promise<void> {
  const wasDiscarded = journal.state.items.get(smid)?.isDiscarded;
  journal.write({ is: 'discard', smid });
  try {
    await remove();
  } catch (error) {
    if (!wasDiscarded && isFailure(error, ...NOT_SENT_OR_REFUSED)) journal.write({ is: 'spared', smid });
    throw error;
  }
  journal.write({ is: 'gone', smid });
}

/** A file that a journal called sent, and that is not on the mucua after all. */
export interface Loss {
  smid: string;
  file: SentFile;
  failure: Failure;
}

export type LossKind = 'upload_not_kept' | 'upload_damaged';

export function lossOf(smid: string, file: SentFile, kind: LossKind): Loss {
  return { smid, file, failure: new Failure(kind, { path: file.path }) };
}
