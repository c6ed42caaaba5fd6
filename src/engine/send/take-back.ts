import type { ItemLabel } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { sumMatches } from '../../domain/sums.js';
import { recreationJournal } from '../../store/journal.js';
import type { ImportedItem } from '../../store/journal-state.js';
import { runBatch } from '../batch.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { deleteIfAllowed, isCatalogued } from './cleanup.js';
import { underJournal } from './recreate.js';

/** Deletes all that the journal `name` made, finished or not. Gives what stays: somebody changed it, or the mucua refused. */
export function removeRecreated(given: Connection, name: string): Promise<ItemLabel[]> {
  return underJournal(given, name, async (connection) => {
    const journal = recreationJournal(connection.folders, name);
    const left = await runBatch<ImportedItem, ItemLabel[]>(connection, [...journal.state.items.values()], {
      step: 'removing',
      async work(imported) {
        const { label } = imported;
        const saber = await readIfExists(connection, label);
        if (saber && isUntouched(saber, imported))
          return (await deleteIfAllowed(connection, journal, label)) ? [] : [label];
        journal.write({ is: 'gone', smid: label.smid });
        return saber ? [label] : [];
      },
    });
    if (journal.exists) journal.flush();
    return left.flat();
  });
}

function isUntouched(saber: Saber, imported: ImportedItem): boolean {
  const isOurs = (sum: string): boolean =>
    imported.files.some(({ hash_sum, digests }) => sum === hash_sum || sumMatches(sum, digests));
  return !isCatalogued(saber, imported) && saber.content.every(({ hash_sum }) => isOurs(hash_sum));
}
