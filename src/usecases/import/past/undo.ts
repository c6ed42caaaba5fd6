import type { Failure } from '../../../domain/failure.js';
import type { ItemLabel } from '../../../domain/import.js';
import type { ContentItem } from '../../../domain/saber.js';
import type { ImportedItem } from '../../../store/journal-state.js';
import { type Journal, readJournals } from '../../../store/journal.js';
import { withLock } from '../../../store/lock.js';
import { runBatch } from '../../core/batch.js';
import { type Connection, forTransfer, requireLogin } from '../../core/connection.js';
import { detachFile, lookUp } from '../../core/items.js';
import { Sums } from '../../core/sums.js';
import { inTurn } from '../../core/writes.js';
import { Holdings } from '../holdings.js';
import { placeFiles } from '../placement.js';
import { deleteOwn, findLateWrites } from '../run/cleanup.js';
import { resolvePending } from '../run/recover.js';
import { ARTIGO_LOCK, IMPORT_LOCK, journalIn } from './history.js';

export interface Undone {
  item: ItemLabel;
  /** `detached`: the item stays, with the files that this import did not send. `gone`: it was no longer there. */
  result: 'deleted' | 'detached' | 'gone' | 'failed';
  failure?: Failure;
}

/** Removes what one import put on the mucua, and so on every mucua. Ask first. If stopped, run it again. */
export function undoImport(given: Connection, id: string): Promise<Undone[]> {
  return withLock(given.folders.state, IMPORT_LOCK, () =>
    inTurn(given, ARTIGO_LOCK, () => undoAll(given, id)),
  );
}

async function undoAll(given: Connection, id: string): Promise<Undone[]> {
  const connection = forTransfer(given, { asMember: true });
  const all = readJournals(connection.folders);
  const journal = journalIn(all, id);
  const journals = all.filter((each) => 'state' in each);
  await requireLogin(connection);
  const holdings = new Holdings(connection, new Sums(connection));
  for (const each of journals) await resolvePending({ connection, holdings, journals }, each);
  await findLateWrites({ connection, holdings, journals }, journal, () => false);

  const results = await runBatch<ImportedItem, Undone>(connection, [...journal.state.items.values()], {
    step: 'undoing',
    work: async (imported) => ({
      item: imported.label,
      result: await undoItem(connection, holdings.sums, journals, journal, imported),
    }),
    failed: ({ label }, failure) => ({ item: label, result: 'failed', failure }),
  });
  if (journal.state.items.size === 0) journal.write({ is: 'undone', at: Date.now() });
  return results;
}

async function undoItem(
  connection: Connection,
  sums: Sums,
  journals: Journal[],
  journal: Journal,
  { label, files, signature }: ImportedItem,
): Promise<Undone['result']> {
  const saber = await lookUp(connection, label);
  const content = saber?.content ?? [];
  const ours = new Set<ContentItem>();
  for (const [file, held] of placeFiles(content, files)) {
    // A name alone does not make it ours: someone may have replaced it.
    const isKnown =
      file.url || (file.hash_sum === held.hash_sum && !file.isPresumed) || sums.proves(held, file.digests);
    if (isKnown || (await sums.isSame(label, held, file))) ours.add(held);
  }
  const others = content.filter((file) => !ours.has(file));
  const wasLeftForIt = journals.some(({ state }) => state.leftByUndo.has(label.smid));
  if (saber && others.length === 0 && (signature || wasLeftForIt)) {
    await deleteOwn(connection, journal, label);
    return 'deleted';
  }
  for (const { hash_sum } of ours) {
    // The mucua removes by sum, which would take someone else's copy too.
    if (!others.some((file) => file.hash_sum === hash_sum)) await detachFile(connection, label, { hash_sum });
  }
  journal.write({ is: saber && signature ? 'bequeathed' : 'gone', smid: label.smid });
  return saber ? 'detached' : 'gone';
}
