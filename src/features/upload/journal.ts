/** Which journal a run writes in, and how it closes it. */
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Failure } from '../../domain/failure.js';
import { identityKeys } from '../../domain/import.js';
import type { Connection } from '../../engine/connection.js';
import { type Journal, newJournal } from '../../store/journal.js';
import type { Ending } from '../../store/journal-state.js';
import { nameOf } from './describe.js';
import type { Duplicates } from './duplicates.js';
import { countResults, type Entry, isSendable } from './entry.js';
import type { Identities } from './identities.js';
import { canContinue, stateOf } from './imports.js';
import type { ImportPlan } from './plan.js';
import type { Survey } from './survey.js';

/** The same files for the same place have the same key, whatever the other options. */
function journalKeyOf({ request: { paths, sheet, cwd }, destination }: ImportPlan): string {
  const named = [...paths, ...(sheet ? [sheet] : [])].map((path) => resolve(cwd, path)).sort();
  const identity = JSON.stringify([named, destination.galaxia_smid, destination.mucua_smid]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}

/** An import that is not done is continued by the same command, or by its report given as a sheet. */
export function openJournal(
  { folders }: Connection,
  plan: ImportPlan,
  { journals, damaged }: Survey,
): Journal {
  const key = journalKeyOf(plan);
  const own = damaged.find((each) => each.key === key);
  if (own) throw own.failure;
  const open = journals.filter((each) => canContinue(stateOf(each)));
  const journal =
    open.find(({ header }) => header.key === key) ??
    open.find((each) => isReportOf(each, plan)) ??
    newJournal(folders, key);
  if (!journal.exists) journals.unshift(journal);
  return journal;
}

function isReportOf({ state }: Journal, { sheet, entries, destination }: ImportPlan): boolean {
  if (!sheet?.columns.includes('result')) return false;
  const isElsewhere = [...state.items.values()].some(
    ({ label }) =>
      label.galaxia_smid !== destination.galaxia_smid || label.mucua_smid !== destination.mucua_smid,
  );
  // Once it has been fed back, a report that was written over calls those files skipped.
  const wasFedBack = resolve(state.request?.cwd ?? '', state.request?.sheet ?? '') === sheet.path;
  const namesItsItems = entries.some(
    ({ row }) =>
      (row?.result === 'uploaded' || wasFedBack) && state.items.has(row?.ref?.split('/').at(-1) ?? ''),
  );
  return namesItsItems && !isElsewhere;
}

const FAILURES_KEPT = 1000;

export function recordEnding(
  journal: Journal,
  entries: Entry[],
  stoppedBy: Failure | undefined,
  identities: Identities,
  duplicates: Duplicates,
): void {
  const { skipped, ignored, failed } = countResults(entries);
  const failures = entries
    .filter(({ result, reason }) => result === 'failed' && reason?.is !== 'not_reached')
    .slice(0, FAILURES_KEPT)
    .map(({ path, reason, row }) => ({ path, reason, row: row?.number }));
  const ending = {
    skipped,
    ignored,
    failed,
    failures,
    borrowed: skippedFiles(journal, entries, identities, duplicates),
    wasStopped: stoppedBy !== undefined,
  };
  journal.write({ is: 'ended', at: Date.now(), ending });
}

/** The item that has a skipped file may be deleted later, so `imports verify` asks about it too. */
function skippedFiles(
  journal: Journal,
  entries: Entry[],
  identities: Identities,
  duplicates: Duplicates,
): Ending['borrowed'] {
  const own = new Set([...journal.state.items.values()].flatMap(({ files }) => files.flatMap(identityKeys)));
  return entries.filter(isSendable).flatMap((entry) => {
    const { path, reason, item, origin } = entry;
    if (reason?.is !== 'stored' || !item || identities.keysOf(entry).some((key) => own.has(key))) return [];
    const asItIs = {
      name: nameOf(entry),
      size: origin.size,
      digests: identities.digestsOf(origin) ?? {},
      url: origin.url,
    };
    return {
      item,
      file: { path, ...(duplicates.storedCopyOf(entry) ?? asItIs), position: 0, hash_sum: reason.hash_sum },
    };
  });
}
