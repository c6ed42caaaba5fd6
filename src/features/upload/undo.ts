import type { Failure } from '../../domain/failure.js';
import { type ItemLabel, labelOf } from '../../domain/import.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, requireLogin } from '../../engine/connection.js';
import { detachFile, itemFinderAfterUndo } from '../../engine/items.js';
import { recordAction } from '../../engine/record.js';
import { deleteOwn, findLateWrites, isCatalogued } from '../../engine/send/cleanup.js';
import { placeFiles, provenCopies } from '../../engine/send/placement.js';
import { resolvePending, type Writer } from '../../engine/send/recover.js';
import { StoredFiles } from '../../engine/send/stored-files.js';
import { inTurn } from '../../engine/write.js';
import { type Journal, readJournals } from '../../store/journal.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { withLock } from '../../store/lock.js';
import { ARTIGO_LOCK, IMPORT_LOCK, journalIn } from './imports.js';

export interface Undone {
  item: ItemLabel;
  /**
   * `detached`: the item stays, with the files that this import did not send. `emptied`: it stays with none, since
   * another computer may have created it. `kept`: someone has catalogued it since. `gone`: it was no longer there.
   */
  result: 'deleted' | 'detached' | 'emptied' | 'kept' | 'gone' | 'failed';
  failure?: Failure;
}

/** A slow mucua stamps an item a while after it took the file. */
const STAMP_SLACK_MS = 60_000;

export interface UndoOptions {
  /** Also remove what someone has catalogued since. */
  isForced?: boolean;
}

/** Removes what one import put on the mucua, and so on every mucua. Ask first. If stopped, run it again. */
export function undoImport(given: Connection, id: string, options: UndoOptions = {}): Promise<Undone[]> {
  return withLock(given.folders.state, IMPORT_LOCK, () =>
    inTurn(given, ARTIGO_LOCK, () =>
      recordAction(given, 'imports undo', (connection) => undoAll(connection, id, options)),
    ),
  );
}

async function undoAll(given: Connection, id: string, options: UndoOptions): Promise<Undone[]> {
  const connection = forTransfer(given, { asMember: true });
  const all = readJournals(connection.folders);
  const journal = journalIn(all, id);
  const journals = all.filter((each) => 'state' in each);
  await requireLogin(connection);
  const stored = new StoredFiles(connection, new Checksums(connection));
  for (const each of journals) await resolvePending({ connection, stored, journals }, each);
  await findLateWrites({ connection, stored, journals }, journal, () => false);

  const find = itemFinderAfterUndo(connection);
  const results = await runBatch<ImportedItem, Undone>(connection, [...journal.state.items.values()], {
    step: 'undoing',
    async work(imported) {
      const saber = await find(imported.label);
      const item = saber && saber.smid !== imported.label.smid ? labelOf(saber) : imported.label;
      return {
        item,
        result: await undoItem({ connection, stored, journals }, journal, imported, saber, options),
      };
    },
    failed: ({ label }, failure) => ({ item: label, result: 'failed', failure }),
  });
  if (journal.state.items.size === 0) journal.write({ is: 'undone', at: Date.now() });
  return results;
}

async function undoItem(
  { connection, stored: { sums }, journals }: Writer,
  journal: Journal,
  imported: ImportedItem,
  saber: Saber | undefined,
  { isForced }: UndoOptions,
): Promise<Undone['result']> {
  const { label, signature, isAdopted } = imported;
  if (!saber) {
    journal.write({ is: 'undoing', smid: label.smid });
    journal.write({ is: 'gone', smid: label.smid });
    return 'gone';
  }
  const ours = await ownFilesIn(saber, imported, sums);
  const others = saber.content.filter((file) => !ours.has(file));
  const wasEdited =
    isCatalogued(saber, imported) || (others.length === 0 && outlasts(saber, imported, journal));
  if (wasEdited && !isForced) return 'kept';

  journal.write({ is: 'undoing', smid: label.smid });
  const isCreator = Boolean(signature) && !isAdopted;
  if (others.length === 0 && (isCreator || journals.some(({ state }) => state.leftByUndo.has(label.smid)))) {
    await deleteOwn(connection, journal, label, saber);
    return 'deleted';
  }
  for (const { hash_sum } of ours) {
    // The mucua removes by sum, which would take someone else's copy too.
    if (!others.some((file) => file.hash_sum === hash_sum)) await detachFile(connection, saber, { hash_sum });
  }
  journal.write({ is: isCreator ? 'bequeathed' : 'gone', smid: label.smid });
  return others.length === 0 ? 'emptied' : 'detached';
}

/** A name alone does not make a file ours: someone may have replaced it, or sent a namesake. */
async function ownFilesIn(saber: Saber, { files }: ImportedItem, sums: Checksums): Promise<Set<ContentItem>> {
  const placed = placeFiles(saber.content, files);
  const ours = new Set<ContentItem | undefined>();
  for (const file of files) {
    const held = placed.get(file);
    const isBound = held && file.hash_sum === held.hash_sum && !file.isPresumed;
    ours.add(isBound ? held : (await provenCopies(sums, saber, file, files))[0]);
  }
  return new Set([...ours].filter((file) => file !== undefined));
}

/** A journal of version 1 has no fingerprints. An item that changed for longer than the import ran was edited. */
function outlasts(
  saber: Saber,
  { signature, fingerprint }: ImportedItem,
  { header, state }: Journal,
): boolean {
  const changedFor = Date.parse(saber.last_update ?? '') - Date.parse(saber.created ?? '');
  const isTold = Boolean(signature) && !fingerprint && state.ending !== undefined;
  return isTold && changedFor > state.updatedAt - header.startedAt + STAMP_SLACK_MS;
}
