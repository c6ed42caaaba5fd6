/**
 * The one upload path. Its invariants, from which the order of its writes follows:
 *
 * 1. The mucua gets no write that it could act on before the intent is on disk.
 * 2. A result is recorded only after the mucua has confirmed it, by a reply or by a look.
 * 3. No write follows an intent without a result, in any journal: that intent is settled first.
 * 4. A file is skipped only on what the mucua said during this import, and sent only after a complete listing.
 * 5. An item that bbx created either gets its file or is deleted. No other item is ever deleted.
 *
 * So: lock, resolvePending, then for each file compare, intend, create, record, intend, send, record; then check and tidy.
 */
import { type Failure, toFailure } from '../../../domain/failure.js';
import type { FieldName } from '../../../domain/fields.js';
import { identityKeys, type ItemLabel, type SentFile } from '../../../domain/import.js';
import type { Ending } from '../../../store/journal-state.js';
import { type Journal, newJournal } from '../../../store/journal.js';
import { withLock } from '../../../store/lock.js';
import { type Connection, forTransfer, requireLogin, scoped } from '../../core/connection.js';
import {
  conclude,
  countResults,
  type Entry,
  type ImportOptions,
  isSendable,
  reasonOf,
  type Sendable,
} from '../entry.js';
import { IMPORT_LOCK } from '../past/history.js';
import { nameOf } from '../plan/describe.js';
import { Duplicates } from '../plan/duplicates.js';
import { isUnchanged } from '../plan/gather.js';
import type { ImportPlan } from '../plan/plan.js';
import { isCurrent, survey } from '../plan/survey.js';
import { checkStored, type Loss } from './check.js';
import { findLateWrites, removeEmpties } from './cleanup.js';
import { journalToContinue, keyOf } from './journal.js';
import { Queue } from './queue.js';
import { resolvePending, type Writer } from './recover.js';

const CLEAN_UP_MS = 3000;

export interface ImportReport {
  /** `null` when there was nothing to do. */
  id: string | null;
  entries: Entry[];
  /** What ended the run early. The same request continues it. */
  stoppedBy?: Failure;
  /** Fields that the mucua did not store. */
  unstored: FieldName[];
  /** Empty items that the mucua would not delete. */
  leftovers: ItemLabel[];
}

/** Follows a plan, updating its entries. Once it has begun it does not throw: see `stoppedBy`. */
export function runImport(
  given: Connection,
  plan: ImportPlan,
  options: ImportOptions = {},
): Promise<ImportReport> {
  return withLock(given.folders.state, IMPORT_LOCK, async () => {
    const signal = options.signal ?? given.client.api.scope.signal;
    const connection = forTransfer(given, { signal, asMember: true });
    plan.username = await requireLogin(connection);
    const stopRefreshing = connection.session.keepAlive();
    try {
      return await follow(await begin(connection, plan, options));
    } finally {
      stopRefreshing();
      plan.survey.cache.save();
    }
  });
}

async function begin(connection: Connection, plan: ImportPlan, options: ImportOptions): Promise<ImportRun> {
  const entries = plan.entries.filter(isSendable);
  if (!isCurrent(plan.survey, connection)) {
    plan.survey = await survey(connection, plan.request, entries, plan.survey.cache, options);
  }
  const { holdings, journals } = plan.survey;
  holdings.handOver(connection);
  // A survey serves one run: the next may come after changes that this one cannot know of.
  plan.survey.at = 0;
  const journal = journalToContinue(plan) ?? newJournal(connection.folders, keyOf(plan));
  if (!journal.exists) journals.unshift(journal);
  journal.write({ is: 'run', at: Date.now(), request: plan.request });
  const duplicates = new Duplicates(plan.survey, plan.request, entries, connection.client.api.scope.signal);
  const { onEvent } = options;
  return { connection, holdings, journals, onEvent, plan, journal, duplicates, unstored: new Set() };
}

async function follow(run: ImportRun): Promise<ImportReport> {
  const { plan, journal, journals } = run;
  const entries = plan.entries.filter(isSendable);
  const leftovers: ItemLabel[] = [];
  let stoppedBy: Failure | undefined;
  try {
    for (const each of journals) await resolvePending(run, each);
    const queue = new Queue(run);
    await queue.send(entries);
    const lost = await failLostEntries(run, entries);
    if (lost.length > 0) await queue.send(lost).then(() => failLostEntries(run, entries));
    for (const each of journals) leftovers.push(...(await removeEmpties(run, each)));
  } catch (error) {
    stoppedBy = toFailure(error);
    if (stoppedBy.kind === 'interrupted') await cleanUpAfterInterrupt(run);
  }
  for (const entry of entries)
    if (entry.result === 'planned' || isCopyOfUnsent(entry)) conclude(entry, 'failed', { is: 'not_reached' });
  if (journal.exists && stoppedBy?.kind !== 'local_fault') recordEnding(run, stoppedBy);
  const id = journal.exists ? journal.id : null;
  return { id, entries: plan.entries, stoppedBy, unstored: [...run.unstored], leftovers };
}

function isCopyOfUnsent({ result, item }: Entry): boolean {
  return result === 'skipped' && !item;
}

/** Fails the entries whose files the mucua turns out not to hold, and gives them. */
async function failLostEntries(run: ImportRun, entries: Sendable[]): Promise<Sendable[]> {
  const entriesOf = (file: SentFile): Sendable[] => {
    const keys = identityKeys(file);
    return entries.filter(({ origin }) => identityKeys(origin).some((key) => keys.includes(key)));
  };
  const canResend = (file: SentFile): boolean => entriesOf(file).some(({ origin }) => isUnchanged(origin));
  run.onEvent?.({ is: 'step', step: 'checking', done: 0 });
  const losses: Loss[] = [];
  for (const journal of run.journals) {
    losses.push(
      ...(await findLateWrites(run, journal, canResend)),
      ...(await checkStored(run, journal, canResend)),
    );
  }
  return losses.flatMap(({ file, failure, smid }) =>
    entriesOf(file)
      .filter(({ item }) => item?.smid === smid)
      .map((entry) => {
        conclude(entry, 'failed', reasonOf(failure));
        run.onEvent?.({ is: 'result', entry });
        return entry;
      }),
  );
}

/** On Ctrl+C: a moment to take back an item whose file will not come now. Failing that, the next run does. */
async function cleanUpAfterInterrupt(run: ImportRun): Promise<void> {
  if (run.journals.some(({ state }) => state.pending)) return;
  const connection = scoped(run.connection, { signal: AbortSignal.timeout(CLEAN_UP_MS), waitSeconds: 0 });
  await removeEmpties({ ...run, connection }, run.journal).catch(() => undefined);
}

/** One run of an import. */
export interface ImportRun extends Writer {
  plan: ImportPlan;
  journal: Journal;
  duplicates: Duplicates;
  /** Fields that were sent and did not come back. */
  unstored: Set<FieldName>;
}

const FAILURES_KEPT = 1000;

export function recordEnding(run: ImportRun, stoppedBy: Failure | undefined): void {
  const { plan, journal } = run;
  const { skipped, ignored, failed } = countResults(plan.entries);
  const failures = plan.entries
    .filter(({ result, reason }) => result === 'failed' && reason?.is !== 'not_reached')
    .slice(0, FAILURES_KEPT)
    .map(({ path, reason, row }) => ({ path, reason, row: row?.number }));
  const ending = {
    skipped,
    ignored,
    failed,
    failures,
    borrowed: borrowedFiles(run),
    wasStopped: stoppedBy !== undefined,
  };
  journal.write({ is: 'ended', at: Date.now(), ending });
}

/** A skip rests on an item that may go later, so `verify` must be able to ask about it too. */
function borrowedFiles({ plan, journal }: ImportRun): Ending['borrowed'] {
  const own = new Set([...journal.state.items.values()].flatMap(({ files }) => files.flatMap(identityKeys)));
  return plan.entries.filter(isSendable).flatMap((entry) => {
    const { path, reason, item, origin } = entry;
    if (reason?.is !== 'held' || !item || identityKeys(origin).some((key) => own.has(key))) return [];
    const { size, digests = {}, url } = origin;
    return {
      item,
      file: { path, name: nameOf(entry), size, digests, url, position: 0, hash_sum: reason.hash_sum },
    };
  });
}
