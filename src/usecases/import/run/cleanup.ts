import { Failure, isFailure, stopsBatch, toFailure } from '../../../domain/failure.js';
import type { ItemLabel } from '../../../domain/import.js';
import type { SaberId } from '../../../domain/saber.js';
import type { Intent, SendIntent } from '../../../store/journal-state.js';
import type { Journal } from '../../../store/journal.js';
import type { Connection } from '../../core/connection.js';
import { deleteItem, detachFile, lookUp } from '../../core/items.js';
import { placeFiles } from '../placement.js';
import type { CanResend, Loss } from './check.js';
import { adoptCreated, type Writer } from './recover.js';

/** No mucua is still working on a write this old. */
const WATCH_MS = 3_600_000;

/** Looks again for the writes that were given up. A late item is claimed, so that it is removed as empty. */
export async function findLateWrites(
  writer: Writer,
  journal: Journal,
  canResend: CanResend,
): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const intent of journal.state.abandoned) {
    const isOld = Math.abs(Date.now() - intent.at) > WATCH_MS;
    if (intent.is === 'send') losses.push(...(await removeLateDuplicate(writer, journal, intent, canResend)));
    const isFound = intent.is === 'create' && (await adoptCreated(writer, journal, intent));
    if (isFound || isOld) journal.write({ is: 'cleared', at: intent.at });
  }
  return losses;
}

async function removeLateDuplicate(
  { connection, holdings }: Writer,
  journal: Journal,
  intent: Intent & SendIntent,
  canResend: CanResend,
): Promise<Loss[]> {
  const { smid, file } = intent;
  const imported = journal.state.items.get(smid);
  const saber = imported && (await holdings.refresh(imported.label));
  if (!saber) return [];
  const first = placeFiles(saber.content, [file]).get(file);
  if (!first) return [];
  if (!imported.files.some(({ name }) => name === file.name)) {
    journal.write(intent, { is: 'sent' });
    holdings.take(saber, true);
  }
  const second = saber.content
    .slice(saber.content.indexOf(first) + 1)
    .find(({ name }) => name === first.name);
  if (!second?.hash_sum || !canResend(file)) return [];
  if (!file.url && second.hash_sum !== first.hash_sum && !(await holdings.sums.isSame(saber, second, file))) {
    return [];
  }

  // Where both copies have one sum, both go, and the file is sent once more.
  await detachFile(connection, saber, second);
  const mended = await holdings.refresh(saber);
  if (mended?.content.some(({ name }) => name === first.name)) {
    journal.write({ is: 'bound', smid, name: file.name, hash_sum: first.hash_sum });
    return [];
  }
  journal.write({ is: 'dropped', smid, name: file.name });
  return [{ smid, file, failure: new Failure('upload_not_kept', { path: file.path }) }];
}

/** Deletes the items that this import created and that hold nothing. Gives those that the mucua would not let go. */
export async function removeEmpties(writer: Writer, journal: Journal): Promise<ItemLabel[]> {
  const leftovers: ItemLabel[] = [];
  for (const { label, signature, files } of [...journal.state.items.values()]) {
    if (!signature || files.length > 0) continue;
    const saber = await lookUp(writer.connection, label);
    if (!saber) journal.write({ is: 'gone', smid: label.smid });
    else if (saber.content.length === 0) {
      try {
        await deleteOwn(writer.connection, journal, label);
        writer.holdings.forget(label.smid);
      } catch (error) {
        const failure = toFailure(error);
        if (stopsBatch(failure) && failure.kind !== 'not_allowed') throw failure;
        leftovers.push(label);
      }
    }
    // Someone else has put a file in it, so it is theirs now.
    else journal.write({ is: 'gone', smid: label.smid });
  }
  return leftovers;
}

/** Deletes an item that this journal's import created. */
export async function deleteOwn(connection: Connection, journal: Journal, id: SaberId): Promise<void> {
  const { smid } = id;
  const wasDiscarded = journal.state.items.get(smid)?.isDiscarded;
  journal.write({ is: 'discard', smid });
  try {
    await deleteItem(connection, id);
  } catch (error) {
    if (!wasDiscarded && isFailure(error, 'not_allowed', 'not_offered', 'rejected')) {
      journal.write({ is: 'spared', smid });
    }
    throw error;
  }
  journal.write({ is: 'gone', smid });
}
