import { Failure, isFailure } from '../../../domain/failure.js';
import type { ImportRequest } from '../../../domain/import.js';
import { DigestCache } from '../../../store/digest-cache.js';
import { lockHolder } from '../../../store/lock.js';
import { type Connection, forTransfer, requireLogin, scoped } from '../../core/connection.js';
import { type Destination, destination } from '../../core/places.js';
import {
  conclude,
  countResults,
  type ImportOptions,
  isOwnFault,
  isSendable,
  type ItemPlan,
  reasonOf,
  type Result,
  type Sendable,
} from '../entry.js';
import { IMPORT_LOCK } from '../past/history.js';
import { groupKey } from '../run/containers.js';
import { describe } from './describe.js';
import { Duplicates, LONG_READ_BYTES } from './duplicates.js';
import { gather, type Gathered, type RootedRequest } from './gather.js';
import { type Survey, survey } from './survey.js';

export interface PlanOptions extends ImportOptions {
  /** Only to be shown: it needs no login, and does not mind another import. */
  isDryRun?: boolean;
  /** About to be run unseen: most duplicates are then found on the way, so that sending starts at once. */
  isHurried?: boolean;
  /** Called before the first request, when the sheet's problems are known. */
  onGathered?: (gathered: Gathered) => void;
}

export interface ImportPlan extends Gathered {
  request: RootedRequest;
  destination: Destination;
  /** Empty in a dry run without a login, which cannot see private items. */
  username: string;
  /** Planned files that may yet turn out to be duplicates. */
  uncompared: number;
  survey: Survey;
}

/** Decides what to do with each file. It writes nothing to the mucua or to the user's folders. */
export async function planImport(
  given: Connection,
  asked: ImportRequest,
  options: PlanOptions = {},
): Promise<ImportPlan> {
  const request = { ...asked, cwd: asked.cwd ?? given.host.cwd };
  const signal = options.signal ?? given.client.api.scope.signal;
  const holder = !options.isDryRun && lockHolder(given.folders.state, IMPORT_LOCK);
  if (holder) throw new Failure('locked', { pid: holder.pid, since: holder.since });

  const gathered = await gather(given, request, { ...options, signal });
  const entries = gathered.entries.filter(isSendable);
  options.onGathered?.(gathered);
  if (request.sheet && entries.length === 0) throw new Failure('no_usable_row', { path: request.sheet });

  const patient = (options.isDryRun ? scoped : forTransfer)(given, { signal });
  const username = await requireLogin(patient).catch((error: unknown) => {
    if (options.isDryRun && isFailure(error, 'login_needed')) return undefined;
    throw error;
  });
  const connection = scoped(patient, { asMember: username !== undefined });
  const cache = new DigestCache(connection.folders.cache);
  const [surveyed, place] = await Promise.all([
    survey(connection, request, entries, cache, options),
    destination(connection, request.place),
  ]);
  const duplicates = new Duplicates(surveyed, request, entries, signal);
  const uncompared = await previewResults(entries, duplicates, request, { ...options, signal }).finally(() =>
    cache.save(),
  );
  if (username === undefined) surveyed.at = 0;
  return { ...gathered, request, destination: place, username: username ?? '', uncompared, survey: surveyed };
}

async function previewResults(
  entries: Sendable[],
  duplicates: Duplicates,
  request: ImportRequest,
  { isHurried, onEvent, signal }: PlanOptions,
): Promise<number> {
  let allowance = isHurried ? LONG_READ_BYTES : Infinity;
  let uncompared = 0;
  for (const [done, entry] of entries.entries()) {
    if (signal?.aborted) throw new Failure('interrupted', {});
    onEvent?.({ is: 'step', step: 'comparing', done, total: entries.length });
    const cost = duplicates.mustRead(entry) ? entry.origin.size : 0;
    const isPutOff = cost > allowance;
    if (isPutOff) uncompared++;
    else allowance -= cost;
    try {
      if (isPutOff || !(await duplicates.skips(entry))) await describe(entry, request);
    } catch (error) {
      if (!isOwnFault(error)) throw error;
      conclude(entry, 'failed', reasonOf(error));
    }
  }
  return uncompared;
}

export interface PlanSummary extends Record<Result, number> {
  /** Of the planned files. */
  bytes: number;
  types: Partial<Record<ItemPlan['type'], { files: number; bytes: number }>>;
  /** The midias and artigos that the planned files go into. */
  items: number;
  publicItems: number;
  /** Planned photos whose bytes tell where they were taken. */
  withGps: number;
}

export function summarize({ entries, request }: ImportPlan): PlanSummary {
  const summary: PlanSummary = {
    ...countResults(entries),
    bytes: 0,
    types: {},
    items: 0,
    publicItems: 0,
    withGps: 0,
  };
  const groups = new Set<string | undefined>();
  for (const entry of entries) {
    const { becomes } = entry;
    if (entry.result !== 'planned' || !becomes || !isSendable(entry)) continue;
    const tally = (summary.types[becomes.type] ??= { files: 0, bytes: 0 });
    tally.files++;
    tally.bytes += entry.origin.size;
    summary.bytes += entry.origin.size;
    if (becomes.hasGps) summary.withGps++;
    const key = groupKey(entry, becomes, request);
    if (key && groups.has(key)) continue;
    groups.add(key);
    summary.items++;
    if (becomes.fields.is_public !== false) summary.publicItems++;
  }
  return summary;
}
