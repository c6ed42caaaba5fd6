/** Leaving nothing behind: no empty item, and no second copy from a write that landed after its grace. */
import { Failure, stopsBatch, toFailure } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import type { Journal } from '../../store/journal.js';
import type { Intent, SendIntent } from '../../store/journal-state.js';
import { lookUp } from '../reading.js';
import type { IsAtHand, Loss } from './check.js';
import { placeFiles } from './placement.js';
import { deleteOwn, detachFile } from './remove.js';
import { adoptCreated, type Inquiry } from './settle.js';

/** No mucua is still working on a write this old. */
const WATCH_MS = 3_600_000;

/** Looks again for the writes that were given up. A late item is claimed, so that it is removed as empty. */
export async function sweepLate(inquiry: Inquiry, journal: Journal, isAtHand: IsAtHand): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const intent of journal.state.abandoned) {
    const isOld = Math.abs(Date.now() - intent.at) > WATCH_MS;
    if (intent.is === 'send') losses.push(...(await mendLateFile(inquiry, journal, intent, isAtHand)));
    const isFound = intent.is === 'create' && (await adoptCreated(inquiry, journal, intent));
    if (isFound || isOld) journal.write({ is: 'cleared', at: intent.at });
  }
  return losses;
}

async function mendLateFile(
  { connection, holdings }: Inquiry,
  journal: Journal,
  intent: Intent & SendIntent,
  isAtHand: IsAtHand,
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
  if (!second?.hash_sum || !isAtHand(file)) return [];
  if (
    !file.url &&
    second.hash_sum !== first.hash_sum &&
    !(await holdings.remote.isSame(saber, second, file))
  ) {
    return [];
  }

  // Where both copies have one sum, both go, and the file is sent once more.
  await detachFile(connection, saber, second.hash_sum);
  const mended = await holdings.refresh(saber);
  if (mended?.content.some(({ name }) => name === first.name)) {
    journal.write({ is: 'bound', smid, name: file.name, hash_sum: first.hash_sum });
    return [];
  }
  journal.write({ is: 'dropped', smid, name: file.name });
  return [{ smid, file, failure: new Failure('upload_not_kept', { path: file.path }) }];
}

/** Deletes the items that this import created and that hold nothing. Gives those that the mucua would not let go. */
export async function removeEmpties(inquiry: Inquiry, journal: Journal): Promise<ItemLabel[]> {
  const leftovers: ItemLabel[] = [];
  for (const { label, signature, files } of [...journal.state.items.values()]) {
    if (!signature || files.length > 0) continue;
    const saber = await lookUp(inquiry.connection, label);
    if (!saber) journal.write({ is: 'gone', smid: label.smid });
    else if (saber.content.length === 0) {
      try {
        await deleteOwn(inquiry.connection, journal, label);
        inquiry.holdings.forget(label.smid);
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
