import { failsAlone, Failure, isFailure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer, requireLogin, signalOf, withScope } from '../../engine/connection.js';
import { type Destination, destination } from '../../engine/places.js';
import { lockHolder } from '../../store/lock.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { markSidecars } from './companions.js';
import { describe, groupKey } from './describe.js';
import { Duplicates, LONG_READ_BYTES } from './duplicates.js';
import {
  conclude,
  countResults,
  type Entry,
  isSendable,
  type ItemPlan,
  reasonOf,
  type Result,
  type Sendable,
} from './entry.js';
import { gather, type Gathered, type RootedRequest } from './gather.js';
import { bystanders } from './hiding.js';
import { IMPORT_LOCK } from './imports.js';
import { requirePrograms } from './prepare.js';
import { type ListingCost, type Survey, survey } from './survey.js';

export interface PlanOptions {
  /** Only to be shown: it needs no login, and does not mind another import. */
  isDryRun?: boolean;
  /** About to be run unseen: most duplicates are then found on the way, so that sending starts at once. */
  isHurried?: boolean;
  /** Called before the first request, when the sheet's problems are known. */
  onGathered?: (gathered: Gathered) => void;
  /** Called after the first page of a long listing. */
  onLongListing?: (cost: ListingCost) => void;
}

/** A value: running it changes nothing in it. */
export interface ImportPlan extends Omit<Gathered, 'entries'> {
  entries: readonly Readonly<Entry>[];
  request: RootedRequest;
  destination: Destination;
  /** Empty in a dry run without a login, which cannot see private items. */
  username: string;
  /** Planned files that may yet turn out to be duplicates. */
  uncompared: number;
}

/** What each plan learned of the mucua, kept so that its first run need not list it again. */
const surveys = new WeakMap<ImportPlan, Survey>();

/** Gives it once: a later run may come after changes that the survey cannot know of. */
export function takeSurvey(plan: ImportPlan): Survey | undefined {
  const taken = surveys.get(plan);
  surveys.delete(plan);
  return taken;
}

/** A revised plan may use what the first one learned. */
export function passSurvey(plan: ImportPlan, revised: ImportPlan): ImportPlan {
  const surveyed = surveys.get(plan);
  if (surveyed) surveys.set(revised, surveyed);
  return revised;
}

/** Decides what to do with each file. It writes nothing to the mucua or to the user's folders. */
export async function planImport(
  given: Connection,
  asked: ImportRequest,
  options: PlanOptions = {},
): Promise<ImportPlan> {
  const stripsLocation = asked.stripsLocation ?? given.target.profile.stripLocation;
  // A position that is taken out of a file must not come back as its item's location.
  if (stripsLocation && asked.usesGps) throw new Failure('gps_or_strip', {});
  const request = { ...asked, stripsLocation, cwd: asked.cwd ?? given.host.cwd };
  const holder = !options.isDryRun && !request.asArtigos && lockHolder(given.folders.state, IMPORT_LOCK);
  if (holder) throw new Failure('locked', { pid: holder.pid, since: holder.since });

  requirePrograms(request, given.host.env);
  const gathered = await gather(given, request);
  const entries = gathered.entries.filter(isSendable);
  options.onGathered?.(gathered);
  if (request.sheet && entries.length === 0) throw new Failure('no_usable_row', { path: request.sheet });

  const patient = options.isDryRun ? given : forTransfer(given);
  const username = await requireLogin(patient).catch((error: unknown) => {
    if (options.isDryRun && isFailure(error, 'login_needed')) return undefined;
    throw error;
  });
  const connection = withScope(patient, { asMember: username !== undefined });
  const cache = new DigestCache(connection.folders.cache);
  const [surveyed, place] = await Promise.all([
    survey(connection, request, entries, cache, options.onLongListing),
    destination(connection, request.place),
  ]);
  const files = [...entries, ...bystanders(gathered.entries, request.cwd)];
  const duplicates = new Duplicates(surveyed, request, files, signalOf(connection));
  await duplicates.hideCopies(files);
  const uncompared = await previewResults(connection, entries, duplicates, request, options).finally(() =>
    cache.save(),
  );
  markSidecars(gathered.entries);
  const plan = { ...gathered, request, destination: place, username: username ?? '', uncompared };
  if (username !== undefined) surveys.set(plan, surveyed);
  return plan;
}

async function previewResults(
  connection: Connection,
  entries: Sendable[],
  duplicates: Duplicates,
  request: ImportRequest,
  { isHurried }: PlanOptions,
): Promise<number> {
  let allowance = isHurried ? LONG_READ_BYTES : Infinity;
  let uncompared = 0;
  await runBatch<Sendable, unknown>(connection, entries, {
    step: 'comparing',
    async work(entry) {
      const cost = duplicates.mustRead(entry) ? entry.origin.size : 0;
      const isPutOff = cost > allowance;
      if (isPutOff) uncompared++;
      else allowance -= cost;
      if (isPutOff || !(await duplicates.skips(entry))) await describe(entry, request);
    },
    stops: (failure) => !failsAlone(failure),
    failed: (entry, failure) => conclude(entry, 'failed', reasonOf(failure)),
  });
  return uncompared;
}

export interface PlanSummary extends Record<Result, number> {
  /** Of the planned files. */
  bytes: number;
  types: Partial<Record<ItemPlan['type'], { files: number; bytes: number }>>;
  /** The midias and artigos that the planned files go into. */
  items: number;
  publicItems: number;
  /** Planned files whose bytes tell where they were made. */
  withGps: number;
  /** Planned files that browsers will not show. */
  unshown: number;
}

export function summarize({ entries, request }: ImportPlan): PlanSummary {
  const summary: PlanSummary = {
    ...countResults(entries),
    bytes: 0,
    types: {},
    items: 0,
    publicItems: 0,
    withGps: 0,
    unshown: 0,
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
    if (becomes.isUnshown) summary.unshown++;
    const key = groupKey(entry, becomes, request);
    if (key && groups.has(key)) continue;
    groups.add(key);
    summary.items++;
    if (becomes.fields.is_public !== false) summary.publicItems++;
  }
  return summary;
}
