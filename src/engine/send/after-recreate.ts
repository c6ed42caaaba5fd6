/** Later work under a journal of recreated items: taking them back, and mending what landed late. */
import { existsSync } from 'node:fs';
import { groupBy } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import { recreationJournal } from '../../store/journal.js';
import type { Connection } from '../connection.js';
import { judgeReturn } from '../gate/stored.js';
import { asMember, readIfExists } from '../items.js';
import { deleteOwn } from './cleanup.js';
import { byKey, recreateItems, type Recreation, underJournal } from './recreate.js';
import { takeBack, type TakenBack } from './take-back.js';

/** Deletes the item that was left half-made under `key`. `unknown`: there is none so far, but its create may land. */
export async function takeBackUnfinished(
  given: Connection,
  name: string,
  key: string,
  remove: (item: Saber) => Promise<unknown>,
): Promise<TakenBack | 'unknown'> {
  // With no records, this only settles what is in doubt.
  await recreateItems(given, name, []);
  return underJournal(given, name, async (connection) => {
    const journal = recreationJournal(connection.folders, name);
    const imported = byKey(journal).get(key);
    const mayLand = journal.state.abandoned.some(
      (intent) => intent.is === 'create' && intent.signature === key,
    );
    if (!imported) return mayLand ? 'unknown' : 'gone';
    const item = await readIfExists(connection, imported.label);
    // A later run finished it, and so it belongs to that run's entry.
    if (item && imported.isComplete) return 'edited';
    const result = await takeBack(
      connection,
      item,
      { ...imported, isUnfinished: true },
      { remove: (now) => deleteOwn(journal, now, () => remove(now)) },
    );
    return mayLand && result !== 'edited' ? 'unknown' : result;
  });
}

/** Removes the twins and the doubled files that late writes have made since the last run. Usually it asks nothing. */
export async function mendLateWrites(connection: Connection, name: string): Promise<void> {
  const { abandoned, items } = recreationJournal(connection.folders, name).state;
  if (abandoned.length === 0) return;
  const records: Recreation[] = [];
  const sends = abandoned.filter((intent) => intent.is === 'send');
  for (const [smid, intents] of groupBy(sends, (intent) => intent.smid)) {
    const { label, signature: key, files: sent = [], wasComplete } = items.get(smid) ?? {};
    const byName = new Map([...intents.map(({ file }) => file), ...sent].map((file) => [file.name, file]));
    const files = [...byName.values()].sort((first, second) => first.position - second.position);
    const canResend = wasComplete && files.every(({ path }) => existsSync(path));
    const record = canResend && label && (await readIfExists(asMember(connection), label));
    if (!record || !key) continue;
    const verdict = await judgeReturn(connection, record, files, { keepsVisibility: true });
    records.push({ key, record, place: record, files, verdict });
  }
  await recreateItems(connection, name, records, { isOnlyCopy: true });
}
