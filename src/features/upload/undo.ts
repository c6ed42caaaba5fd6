import type { Failure } from '../../domain/failure.js';
import { type ItemLabel, labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, requireLogin } from '../../engine/connection.js';
import { itemFinderAfterUndo } from '../../engine/items.js';
import type { KeepOptions } from '../../engine/keep.js';
import { recordAction } from '../../engine/record.js';
import { deleteOwn, findLateWrites } from '../../engine/send/cleanup.js';
import { resolvePending, type Writer } from '../../engine/send/journalled.js';
import { StoredFiles } from '../../engine/send/stored-files.js';
import { takeBack, type TakenBack } from '../../engine/send/take-back.js';
import { inTurn } from '../../engine/write.js';
import { type Journal, readJournals } from '../../store/journal.js';
import { type ImportedItem, LEFT_BY_UNDO } from '../../store/journal-state.js';
import { withLock } from '../../store/lock.js';
import { deleteOrFail, removeFile } from '../items/delete.js';
import { ARTIGO_LOCK, IMPORT_LOCK, journalIn } from './imports.js';

export interface Undone {
  item: ItemLabel;
  /** `kept`: somebody has edited it since. */
  result: Exclude<TakenBack, 'edited'> | 'kept' | 'failed';
  failure?: Failure;
}

/** A slow mucua stamps an item a while after it took the file. */
const STAMP_SLACK_MS = 60_000;

export interface UndoOptions extends KeepOptions {
  /** Also remove what somebody has catalogued since. */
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
  { connection, journals }: Writer,
  journal: Journal,
  imported: ImportedItem,
  saber: Saber | undefined,
  { isForced, keep, ifNotKept }: UndoOptions,
): Promise<Undone['result']> {
  const { label, signature, isAdopted } = imported;
  const { smid } = label;
  const isCreator = Boolean(signature) && !isAdopted;
  const mayDelete = isCreator || journals.some(({ state }) => state.leftByUndo.has(smid));
  const creation = { ...imported, longestChangeMs: longestChangeMs(journal, imported) };
  const result = await takeBack(connection, saber, creation, {
    force: isForced,
    onStart: () => journal.write({ is: 'undoing', smid }),
    cwd: journal.state.request?.cwd,
    remove: mayDelete
      ? (item, originals) =>
          deleteOwn(journal, label, () => deleteOrFail(connection, item, { keep, ifNotKept, originals }))
      : undefined,
    detach: (item, file, originals) => removeFile(connection, item, file, { keep, ifNotKept, originals }),
  });
  if (result === 'edited') return 'kept';
  if (result === 'gone') journal.write({ is: 'undoing', smid }, { is: 'gone', smid });
  else if (result !== 'deleted') journal.write({ is: isCreator ? LEFT_BY_UNDO : 'gone', smid });
  return result;
}

/** A journal of version 1 has no fingerprints, so the length of the import stands in for them. */
function longestChangeMs(
  { header, state }: Journal,
  { signature, fingerprint }: ImportedItem,
): number | undefined {
  if (!signature || fingerprint || !state.ending) return undefined;
  return state.updatedAt - header.startedAt + STAMP_SLACK_MS;
}
