import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Failure, isFailure, toFailure } from '../../domain/failure.js';
import type { ContentItem } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { type Connection, forTransfer, reportProgress, signalOf } from '../../engine/connection.js';
import { recordRun } from '../../engine/record.js';
import { profileNamed } from '../../store/settings.js';
import { lastBackupFile } from '../../store/small-files.js';
import type { Network } from './bag-network.js';
import { Bag, existingBackup } from './bag.js';
import { type BagWriter, withBagWriter } from './bag-writer.js';
import { type BagChanges, compareWithBag, type MissingFile } from './create-plan.js';
import { readPlaces, readSetup, stageSetup } from './create-setup.js';
import {
  fetchFiles,
  type FetchResults,
  type PlainFailure,
  stageItem,
  stageLost,
  workNameOf,
} from './create-stage.js';
import { stageTakenOut } from './create-taken-out.js';
import { EVERYTHING, Listing } from './listing.js';
import { awaitsRecovery, dangerOf, looksWiped } from './loss.js';
import { carriersOf } from './restore-refill.js';

const ITEMS_PER_TURN = 100;

export interface BackupRequest {
  /** Without it, the profile's `backup-folder`. */
  folder?: string;
  /** Without them, everything. */
  queries?: SearchQuery[];
  prune?: boolean;
  dryRun?: boolean;
  /** Explains the bag to someone without bbx. */
  readme: string;
  /** Asked before a prune drops most of the bag. It throws to refuse. */
  confirmPrune(lost: number, total: number): Promise<void>;
  /** Asked before a run would take a lost disk for deletions. It throws `danger` to refuse. */
  confirmLoss(danger: Failure): Promise<void>;
}

/** In a dry run, what would be. */
export interface BackupOutcome {
  /** An absolute path. */
  folder: string;
  /** Listed by the mucua. */
  items: number;
  added: number;
  updated: number;
  fetched: number;
  bytes: number;
  /** Of the fetched files, those that were damaged in the bag. */
  mended: number;
  /** Items that the mucua no longer has, and that stay in the bag. */
  lost: number;
  pruned: { items: number; files: number };
  prunedVersions: number;
  elsewhere: MissingFile[];
  failed: (MissingFile & PlainFailure)[];
  /** Why the listing may lack items. Only `private_unlisted` still lets a run find what is gone, and prune it. */
  limits: ('filtered' | 'visitor' | 'incomplete' | 'private_unlisted')[];
  isWhole: boolean;
  /** The folder has just become the profile's `backup-folder`. */
  isSaved?: boolean;
}

interface BackupPlan extends BagChanges {
  network: Network;
  /** When the listing was read. */
  at: string;
  listing: Listing;
  /** The folders of the items that are gone. */
  lost: string[];
  limits: BackupOutcome['limits'];
  prunes: boolean;
  /** Why the mucua seems to need a restore, rather than a backup. */
  danger?: Failure;
}

/** Makes a bag, or brings it up to date. A run that is stopped saves what it got, and the next goes on from there. */
export async function createBackup(connection: Connection, request: BackupRequest): Promise<BackupOutcome> {
  const outcome = await backUp(connection, request).catch(toFailure);
  const failure = isFailure(outcome) ? outcome : isPartial(outcome) && new Failure('some_failed', {});
  // Nobody reads a timer's output, so `status` and the history must know.
  if (failure && !request.dryRun && failure.kind !== 'declined')
    await recordRun(
      connection,
      'backup create',
      () => Promise.resolve(),
      () => [{ failure }],
    );
  if (isFailure(outcome)) throw outcome;
  return outcome;
}

export function isPartial({ failed, limits }: BackupOutcome): boolean {
  return failed.length > 0 || limits.includes('incomplete');
}

async function backUp(given: Connection, request: BackupRequest): Promise<BackupOutcome> {
  const folder =
    request.folder === undefined
      ? existingBackup(given.target.profile.backupFolder)
      : resolve(given.host.cwd, request.folder);
  const isMember = Boolean(await given.session.token(forTransfer(given).client.api.scope));
  // A login that ends halfway must fail the run: to a visitor, every private item looks lost.
  const connection = forTransfer(given, { asMember: isMember });
  if (request.dryRun) {
    const plan = await planBackup(connection, Bag.at(folder, { mayBeNew: true }), request, isMember);
    if (plan.danger && !plan.prunes) throw plan.danger;
    return outcomeOf(folder, plan);
  }
  const startedAt = new Date().toISOString();
  const outcome = await withBagWriter(folder, async (writer) => {
    const plan = await planBackup(connection, writer.bag, request, isMember);
    const [lost, total] = [plan.lost.length, writer.bag.folders.size];
    if (plan.prunes && (plan.danger || looksWiped(lost, total))) await request.confirmPrune(lost, total);
    else if (plan.danger) await request.confirmLoss(plan.danger);
    return { ...outcomeOf(folder, plan), ...(await runBackup(connection, writer, plan, request.readme)) };
  });
  outcome.isWhole &&= outcome.failed.length === 0;

  const last = lastBackupFile(connection.folders);
  const { items, isWhole } = outcome;
  const at = new Date().toISOString();
  const isNarrow = outcome.limits.some((limit) => limit === 'filtered' || limit === 'visitor');
  const { wholeAt, listedAt } = last.read() ?? {};
  last.write({
    at,
    folder,
    items,
    isWhole,
    wholeAt: isWhole ? at : wholeAt,
    listedAt: isNarrow ? listedAt : startedAt,
  });
  return { ...outcome, isSaved: !isNarrow && (await saveIfFirst(connection, folder)) };
}

/** A timer names no folder, so the profile needs one. */
async function saveIfFirst({ store, target }: Connection, folder: string): Promise<boolean> {
  if (target.isPractice || target.name === undefined || target.profile.backupFolder) return false;
  const { name } = target;
  const settings = await store.settings.update((saved) => {
    const profile = profileNamed(saved, name);
    if (profile) profile.backupFolder ??= folder;
  });
  return profileNamed(settings, name)?.backupFolder === folder;
}

async function planBackup(
  connection: Connection,
  bag: Bag,
  request: BackupRequest,
  isMember: boolean,
): Promise<BackupPlan> {
  if (!(await bag.load(signalOf(connection)))) bag.rebuildManifest();
  if (!isMember && wasMadeByMember(bag)) throw new Failure('backup_needs_login', { path: bag.root });
  const queries = request.queries?.map((query): SearchQuery => ({ ...query, sort: 'created', order: 'asc' }));
  const [network, listing] = await Promise.all([
    readPlaces(connection, bag, isMember),
    new Listing(carriersOf(connection)).read(
      connection,
      queries ?? (connection.choices.offline ? EVERYTHING : 'catalog'),
    ),
  ]);
  const at = new Date().toISOString();
  const limits: BackupPlan['limits'] = [
    ...(queries ? (['filtered'] as const) : []),
    ...(isMember ? [] : (['visitor'] as const)),
    ...(listing.isComplete ? [] : (['incomplete'] as const)),
  ];
  const isWhole = limits.length === 0;
  const prunes = Boolean(request.prune) && isWhole;
  if (isWhole) await listing.addUnlisted(connection, bag, { evenIfLost: prunes });
  if (listing.hidesPrivate) limits.push('private_unlisted');
  const lost = isWhole ? listing.foldersNotListed(bag) : [];
  const changes = await compareWithBag(connection, bag, listing, prunes);

  const before = bag.network()?.installation;
  const isNewDisk = awaitsRecovery(connection, before, network.installation);
  // A later restore must still see that the disk was lost.
  if (isNewDisk && (!isWhole || changes.outdated > 0)) network.installation = before ?? {};
  const danger = dangerOf(connection, { bag, listing, lost, setBack: changes.setBack, isNewDisk });
  return { ...changes, at, listing, network, lost, limits, prunes, danger };
}

/** Version 1 did not note it, but only a member sees a private item. */
function wasMadeByMember(bag: Bag): boolean {
  const isPrivate = (folder: string): boolean => bag.itemAt(folder)?.item.is_public === false;
  return bag.network()?.byMember ?? [...bag.folders.values()].some(isPrivate);
}

function outcomeOf(folder: string, plan: BackupPlan): BackupOutcome {
  const { listing, changed, added, damaged, lost, prunes, former, elsewhere, limits } = plan;
  return {
    folder,
    items: listing.items.length,
    added,
    updated: changed.size - added,
    fetched: [...changed.values()].reduce((total, positions) => total + positions.length, 0),
    bytes: 0,
    mended: damaged.size,
    lost: prunes ? 0 : lost.length,
    pruned: { items: prunes ? lost.length : 0, files: former },
    prunedVersions: plan.versions,
    elsewhere,
    failed: [],
    limits,
    // It is all that this mucua will ever give, so the monitors must not call it too old for ever.
    isWhole: limits.every((limit) => limit === 'private_unlisted'),
  };
}

type Done = Pick<BackupOutcome, 'fetched' | 'bytes' | 'mended' | 'failed' | 'pruned'>;

async function runBackup(
  connection: Connection,
  writer: BagWriter,
  plan: BackupPlan,
  readme: string,
): Promise<Done> {
  const { listing, changed, network, damaged } = plan;
  const fetched: FetchResults = new Map();
  writer.tidy();
  const reading = readSetup(connection, network).catch(toFailure);

  async function commit(prunes: boolean): Promise<Done> {
    const pruned = { items: prunes ? plan.lost.length : 0, files: 0 };
    const done: Done = { fetched: 0, bytes: 0, mended: 0, failed: [], pruned };
    const staging = { writer, listed: network, fetched, prunes, at: plan.at };
    let staged = 0;
    for (const item of listing.items) {
      const wanted = changed.get(item.smid)?.map((at) => ({ at, file: item.content[at] as ContentItem }));
      // An item that the run did not reach stays as it was.
      if (!wanted?.every(({ file }) => fetched.has(workNameOf(item, file)))) continue;
      reportProgress(connection, { step: 'closing_backup', done: staged++, total: changed.size });
      // Node frees its buffers, and handles signals, only between turns of the event loop.
      if (staged % ITEMS_PER_TURN === 0) await nextTurn();
      pruned.files += await stageItem(staging, item);
      for (const { at, file } of wanted) {
        const key = workNameOf(item, file);
        const result = fetched.get(key);
        if (result && 'kind' in result)
          done.failed.push({ ref: item.ref, title: item.title, file: file.name, ...result });
        if (!result || 'kind' in result) continue;
        // Only the failures are needed from here on. This frees memory for the manifest.
        fetched.delete(key);
        done.fetched++;
        done.bytes += result.size;
        if (damaged.has(`${item.smid} ${at}`)) done.mended++;
      }
    }
    stageLost(staging, plan.lost);
    const setup = await reading;
    await stageSetup(writer, isFailure(setup) ? { network, layers: new Map() } : setup, prunes);
    if (!plan.limits.some((limit) => limit === 'filtered' || limit === 'visitor'))
      await stageTakenOut(connection, writer);
    await writer.commit(readme);
    return done;
  }

  try {
    await fetchFiles(connection, writer, listing.items, changed, fetched);
  } catch (error) {
    // What stopped the run, such as a full disk, may stop this too. The files then wait for the next run.
    await commit(false).catch(() => undefined);
    throw error;
  }
  const done = await commit(plan.prunes);
  // A filtered run must not remove what a stopped full run left. A damaged file may be the only copy.
  const mayBeWanted = (name: string): boolean =>
    (plan.limits.some((limit) => limit !== 'private_unlisted') && !name.startsWith('new-')) ||
    (name.endsWith('.damaged') && !plan.prunes) ||
    (name.includes('.') && fetched.has(name.replace(/\..*/, '')));
  writer.emptyWorkFolder(mayBeWanted);
  const setup = await reading;
  if (isFailure(setup)) throw setup;
  return done;
}
