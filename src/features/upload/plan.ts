import { failsAlone, Failure, isFailure } from '../../domain/failure.js';
import type { FileChoice, ImportRequest } from '../../domain/import-request.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, forTransfer, requireLogin, signalOf, withScope } from '../../engine/connection.js';
import { type Destination, destination } from '../../engine/places.js';
import { requireChosenProfile } from '../../engine/target.js';
import { findProgram } from '../../files/programs/program.js';
import { lockHolder } from '../../store/lock.js';
import { markSidecars } from './companions.js';
import { describe, groupKey } from './describe.js';
import { Duplicates } from './duplicates.js';
import {
  addMarks,
  awaitsResending,
  countResults,
  type Entry,
  isSendable,
  type ItemPlan,
  Parts,
  reasonOf,
  type Result,
  type Sendable,
  setResult,
} from './entry.js';
import { gather, type Gathered, type RootedRequest } from './gather.js';
import { hideCopies, hideRestOfPrivate, hideSamePictures, unsentFilesWithMarks } from './hiding.js';
import { Identities } from './identities.js';
import { IMPORT_LOCK } from './imports.js';
import { requirePrograms } from './prepare.js';
import { hideLookalikes } from './lookalikes.js';
import { type ListingCost, type Survey, takeSurvey } from './survey.js';
import { markWithdrawnPaths } from './withdrawn-words.js';

/** How much a hurried plan reads to find duplicates. */
const HURRIED_READ_BYTES = 64_000_000;

export interface PlanOptions {
  /** Only to be shown: it needs no login, and does not mind another import. */
  isDryRun?: boolean;
  /** Compares only the first files, so that sending starts at once. The run compares the others. */
  isHurried?: boolean;
  /** Called before the first request, when the sheet's problems are known. */
  onGathered?: (gathered: Gathered) => void;
  /** Called after the first page of a long listing. */
  onLongListing?: (cost: ListingCost) => void;
}

/** A plain value: running it changes nothing in it. */
export interface ImportPlan extends Omit<Gathered, 'entries'> {
  entries: readonly Readonly<Entry>[];
  request: RootedRequest;
  destination: Destination;
  /** Empty in a dry run without a login, which cannot see private items. */
  username: string;
  /** Planned files that may yet turn out to be duplicates. */
  uncompared: number;
  /** Without it, the files that need it to be cleaned will wait. */
  hasExifTool: boolean;
}

export interface Planned {
  plan: ImportPlan;
  /** What planning learned about the mucua. Give it to the first run of the plan. */
  survey: Survey;
}

/** Decides what to do with each file. It writes nothing to the mucua or to the user's folders. */
export async function planImport(
  given: Connection,
  asked: ImportRequest,
  options: PlanOptions = {},
): Promise<Planned> {
  const stripsLocation = asked.stripsLocation ?? given.target.profile.stripLocation;
  // A position that is taken out of a file must not come back as its item's location.
  if (stripsLocation && asked.usesGps) throw new Failure('gps_or_strip', {});
  const request = { ...asked, stripsLocation, cwd: asked.cwd ?? given.host.cwd };
  const holder = !options.isDryRun && !request.asArtigos && lockHolder(given.folders.state, IMPORT_LOCK);
  if (holder) throw new Failure('locked', { pid: holder.pid, since: holder.since });

  if (!options.isDryRun) requireChosenProfile(given);
  requirePrograms(request, given.host.env);
  const gathered = await gather(given, request);
  const entries = gathered.entries.filter(isSendable);
  options.onGathered?.(gathered);
  if (request.sheet && entries.length === 0) throw new Failure('no_usable_row', { path: request.sheet });

  const waiting = options.isDryRun ? given : forTransfer(given);
  const username = await requireLogin(waiting).catch((error: unknown) => {
    if (options.isDryRun && isFailure(error, 'login_needed')) return undefined;
    throw error;
  });
  const connection = withScope(waiting, { asMember: username !== undefined });
  const [survey, place] = await Promise.all([
    takeSurvey(connection, request, entries, { onLongListing: options.onLongListing }),
    destination(connection, request.place),
  ]);

  if (place.galaxia.is_public === false && !request.fields.is_public)
    for (const entry of entries) addMarks(entry, ['galaxia']);
  hideRestOfPrivate(entries, survey, request);
  markWithdrawnPaths(entries, survey.withdrawnWords);
  const files = [...entries, ...unsentFilesWithMarks(gathered.entries, request.cwd)];
  const identities = new Identities(survey, request, files, signalOf(connection));
  await hideCopies(files, request, identities, survey.cache);
  const parts = new Parts(files);
  const duplicates = new Duplicates(survey, request, identities, parts);
  let uncompared: number;
  try {
    uncompared = await compareAll(connection, entries, { identities, duplicates, request }, options);
    await hideSamePictures(parts, request, identities, survey.cache);
    await hideLookalikes(connection, parts, request, survey);
  } finally {
    survey.cache.save();
  }
  markSidecars(gathered.entries);

  const hasExifTool = findProgram('exiftool', given.host.env) !== undefined;
  return {
    plan: { ...gathered, request, destination: place, username: username ?? '', uncompared, hasExifTool },
    survey,
  };
}

/** Gives each entry the result that it is expected to have. Gives the number of files that it did not compare. */
async function compareAll(
  connection: Connection,
  entries: Sendable[],
  {
    identities,
    duplicates,
    request,
  }: { identities: Identities; duplicates: Duplicates; request: ImportRequest },
  { isHurried }: PlanOptions,
): Promise<number> {
  let allowance = isHurried ? HURRIED_READ_BYTES : Infinity;
  let uncompared = 0;
  await runBatch<Sendable, unknown>(connection, entries, {
    step: 'comparing',
    async work(entry) {
      const cost = identities.mustRead(entry) ? entry.origin.size : 0;
      const isLeftForRun = cost > allowance;
      if (isLeftForRun) uncompared++;
      else allowance -= cost;
      if (isLeftForRun || !(await duplicates.skipIfThere(entry)) || awaitsResending(entry))
        await describe(entry, request);
    },
    stops: (failure) => !failsAlone(failure),
    failed: (entry, failure) => setResult(entry, 'failed', reasonOf(failure)),
  });
  return uncompared;
}

export interface PlanSummary extends Record<Result, number> {
  /** Of the planned files. */
  bytes: number;
  types: Partial<Record<ItemPlan['type'], { items: number; files: number; bytes: number }>>;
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
    const tally = (summary.types[becomes.type] ??= { items: 0, files: 0, bytes: 0 });
    tally.files++;
    tally.bytes += entry.origin.size;
    summary.bytes += entry.origin.size;
    if (becomes.hasGps) summary.withGps++;
    if (becomes.isUnshown) summary.unshown++;
    const key = groupKey(entry, becomes, request);
    if (key && groups.has(key)) continue;
    groups.add(key);
    summary.items++;
    tally.items++;
    if (becomes.fields.is_public !== false) summary.publicItems++;
  }
  return summary;
}

export interface Revision {
  /** By each entry's `path`. */
  titles?: Record<string, string>;
  leftOut?: Iterable<string>;
  /** Sends what somebody deleted. */
  resends?: boolean;
}

/**
 * The plan with somebody's corrections, which its request keeps too. It sends no request. Revise the first plan
 * each time: a file that is left out cannot come back. The files of an item share its title, and leave with its lead.
 */
export function revisePlan(
  plan: ImportPlan,
  { titles = {}, leftOut = [], resends = plan.request.resends }: Revision,
): ImportPlan {
  const choices = new Map<string, FileChoice>(Object.entries(plan.request.choices ?? {}));
  const leads = new Map(plan.entries.map(({ path, part }) => [path, part?.lead?.path ?? path]));
  for (const [path, title] of Object.entries(titles)) {
    const lead = leads.get(path) ?? path;
    if (title.trim()) choices.set(lead, { ...choices.get(lead), title: title.trim() });
  }
  for (const path of leftOut) choices.set(path, { ...choices.get(path), isLeftOut: true });

  const entries = plan.entries.map((planned): Entry => {
    const entry = resends && awaitsResending(planned) ? setResult({ ...planned }, 'planned') : planned;
    const { path, row, part, origin, becomes } = entry;
    const ofItem = choices.get(part?.lead?.path ?? path);
    if (origin && (ofItem?.isLeftOut || choices.get(path)?.isLeftOut)) {
      return { path, row, becomes, result: 'ignored', reason: { is: 'odd', oddity: 'left_out' } };
    }
    if (!becomes || !ofItem?.title) return entry;
    return { ...entry, becomes: { ...becomes, fields: { ...becomes.fields, title: ofItem.title } } };
  });

  const request = { ...plan.request, resends, choices: Object.fromEntries(choices) };
  return { ...plan, entries, request };
}
