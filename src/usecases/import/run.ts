/**
 * The one upload path. Its invariants, from which the order of its writes follows:
 *
 * 1. The mucua gets no write that it could act on before the intent is on disk.
 * 2. A result is recorded only after the mucua has confirmed it, by a reply or by a look.
 * 3. No write follows an intent without a result, in any journal: that intent is settled first.
 * 4. A file is skipped only on what the mucua said during this import, and sent only after a complete listing.
 * 5. An item that bbx created either gets its file or is deleted. No other item is ever deleted.
 *
 * So: lock, settle, then for each file compare, intend, create, record, intend, send, record; then check and tidy.
 */
import { type Failure, toFailure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/fields.js';
import { identityKeys, type ItemLabel, type SentFile } from '../../domain/import.js';
import { newJournal } from '../../store/journal.js';
import { withLock } from '../../store/lock.js';
import { type Connection, forTransfer, requireLogin, scoped } from '../connection.js';
import { checkStored, type Loss } from './check.js';
import { Comparison } from './compare.js';
import { journalToContinue, keyOf } from './continuation.js';
import { conclude, type Entry, type ImportOptions, isSendable, reasonOf, type Sendable } from './entry.js';
import { isUnchanged } from './gather.js';
import { IMPORT_LOCK } from './history.js';
import { recordEnding } from './ending.js';
import type { Job } from './job.js';
import type { ImportPlan } from './plan.js';
import { Queue } from './queue.js';
import { settle } from './settle.js';
import { stillHolds, survey } from './survey.js';
import { removeEmpties, sweepLate } from './tidy.js';

const PARTING_MS = 3000;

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

async function begin(connection: Connection, plan: ImportPlan, options: ImportOptions): Promise<Job> {
  const entries = plan.entries.filter(isSendable);
  if (!stillHolds(plan.survey, connection)) {
    plan.survey = await survey(connection, plan.request, entries, plan.survey.cache, options);
  }
  const { holdings, journals } = plan.survey;
  holdings.handOver(connection);
  // A survey serves one run: the next may come after changes that this one cannot know of.
  plan.survey.at = 0;
  const journal = journalToContinue(plan) ?? newJournal(connection.folders, keyOf(plan));
  if (!journal.exists) journals.unshift(journal);
  journal.write({ is: 'run', at: Date.now(), request: plan.request });
  const comparison = new Comparison(plan.survey, plan.request, entries, connection.client.api.scope.signal);
  const { onEvent } = options;
  return { connection, holdings, journals, onEvent, plan, journal, comparison, unstored: new Set() };
}

async function follow(job: Job): Promise<ImportReport> {
  const { plan, journal, journals } = job;
  const entries = plan.entries.filter(isSendable);
  const leftovers: ItemLabel[] = [];
  let stoppedBy: Failure | undefined;
  try {
    for (const each of journals) await settle(job, each);
    const queue = new Queue(job);
    await queue.run(entries);
    const lost = await review(job, entries);
    if (lost.length > 0) await queue.run(lost).then(() => review(job, entries));
    for (const each of journals) leftovers.push(...(await removeEmpties(job, each)));
  } catch (error) {
    stoppedBy = toFailure(error);
    if (stoppedBy.kind === 'interrupted') await part(job);
  }
  for (const entry of entries)
    if (entry.result === 'planned' || isCopyOfUnsent(entry)) conclude(entry, 'failed', { is: 'not_reached' });
  if (journal.exists && stoppedBy?.kind !== 'local_fault') recordEnding(job, stoppedBy);
  const id = journal.exists ? journal.id : null;
  return { id, entries: plan.entries, stoppedBy, unstored: [...job.unstored], leftovers };
}

function isCopyOfUnsent({ result, item }: Entry): boolean {
  return result === 'skipped' && !item;
}

/** Fails the entries whose files the mucua turns out not to hold, and gives them. */
async function review(job: Job, entries: Sendable[]): Promise<Sendable[]> {
  const entriesOf = (file: SentFile): Sendable[] => {
    const keys = identityKeys(file);
    return entries.filter(({ origin }) => identityKeys(origin).some((key) => keys.includes(key)));
  };
  const isAtHand = (file: SentFile): boolean => entriesOf(file).some(({ origin }) => isUnchanged(origin));
  job.onEvent?.({ is: 'step', step: 'checking', done: 0 });
  const losses: Loss[] = [];
  for (const journal of job.journals) {
    losses.push(...(await sweepLate(job, journal, isAtHand)), ...(await checkStored(job, journal, isAtHand)));
  }
  return losses.flatMap(({ file, failure, smid }) =>
    entriesOf(file)
      .filter(({ item }) => item?.smid === smid)
      .map((entry) => {
        conclude(entry, 'failed', reasonOf(failure));
        job.onEvent?.({ is: 'result', entry });
        return entry;
      }),
  );
}

/** On Ctrl+C: a moment to take back an item whose file will not come now. Failing that, the next run does. */
async function part(job: Job): Promise<void> {
  if (job.journals.some(({ state }) => state.pending)) return;
  const connection = scoped(job.connection, { signal: AbortSignal.timeout(PARTING_MS), waitSeconds: 0 });
  await removeEmpties({ ...job, connection }, job.journal).catch(() => undefined);
}
