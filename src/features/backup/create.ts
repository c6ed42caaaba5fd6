import { resolve } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Named } from '../../domain/directory.js';
import { Failure, isFailure, onFailure, toFailure } from '../../domain/failure.js';
import type { ContentItem } from '../../domain/saber.js';
import type { SearchQuery } from '../../domain/search.js';
import { type Connection, forTransfer, reportProgress, signalOf } from '../../engine/connection.js';
import { directory } from '../../engine/places.js';
import { recordRun } from '../../engine/record.js';
import { lastBackupFile } from '../../store/small-files.js';
import { Bag, type Network } from './bag.js';
import { BACKUP_VERSION, jsonText, NETWORK } from './bag-format.js';
import { type BagWriter, withBagWriter } from './bag-writer.js';
import { type BagChanges, compareWithBag, type MissingFile } from './create-plan.js';
import {
  fetchFiles,
  type FetchResults,
  type PlainFailure,
  stageItem,
  stageLost,
  workNameOf,
} from './create-stage.js';
import { EVERYTHING, Listing } from './listing.js';

/** The loss of the whole bag, or of most of it and more items than this, looks like a mucua that was wiped. */
const FEW_ITEMS = 10;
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
  elsewhere: MissingFile[];
  failed: (MissingFile & PlainFailure)[];
  /** Why the listing cannot say what the mucua has lost. While there is a reason, nothing is pruned. */
  limits: ('filtered' | 'visitor' | 'incomplete')[];
  isWhole: boolean;
}

interface BackupPlan extends BagChanges {
  listing: Listing;
  network: Network;
  /** The folders of the items that are gone. */
  lost: string[];
  limits: BackupOutcome['limits'];
  prunes: boolean;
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
    return outcomeOf(folder, plan);
  }
  const outcome = await withBagWriter(folder, async (writer) => {
    const plan = await planBackup(connection, writer.bag, request, isMember);
    const [lost, total] = [plan.lost.length, writer.bag.folders.size];
    if (plan.prunes && looksWiped(lost, total)) await request.confirmPrune(lost, total);
    if (request.folder === undefined && !plan.prunes) {
      // Marked as deleted, they would be left out of the restore that is about to be needed.
      const earlier = plan.lost.filter((each) => writer.bag.itemAt(each)?.lostAt).length;
      if (looksWiped(lost - earlier, total - earlier))
        throw new Failure('backup_looks_wiped', { lost: lost - earlier, path: folder });
    }
    return { ...outcomeOf(folder, plan), ...(await runBackup(connection, writer, plan, request.readme)) };
  });
  outcome.isWhole &&= outcome.failed.length === 0;

  const last = lastBackupFile(connection.folders);
  const { items, isWhole } = outcome;
  const at = new Date().toISOString();
  last.write({ at, folder, items, isWhole, wholeAt: isWhole ? at : last.read()?.wholeAt });
  return outcome;
}

function looksWiped(lost: number, total: number): boolean {
  return lost > 0 && (lost === total || (lost > FEW_ITEMS && lost > total / 2));
}

/** A saved folder must already hold a backup: with its disk unplugged, a new one would fill the system's disk. */
export function existingBackup(folder: string | undefined): string {
  if (!folder) throw new Failure('backup_folder_unset', {});
  try {
    Bag.at(folder);
  } catch (error) {
    throw isFailure(error, 'not_a_backup') ? new Failure('backup_not_there', { path: folder }) : error;
  }
  return folder;
}

async function planBackup(
  connection: Connection,
  bag: Bag,
  request: BackupRequest,
  isMember: boolean,
): Promise<BackupPlan> {
  if (!(await bag.load(signalOf(connection)))) bag.rebuildManifest();
  const queries = request.queries?.map((query): SearchQuery => ({ ...query, sort: 'created', order: 'asc' }));
  const [network, listing] = await Promise.all([
    networkOf(connection, bag),
    new Listing().read(connection, queries ?? EVERYTHING),
  ]);
  const limits = (): BackupPlan['limits'] => [
    ...(queries ? (['filtered'] as const) : []),
    ...(isMember ? [] : (['visitor'] as const)),
    ...(listing.isComplete ? [] : (['incomplete'] as const)),
  ];
  const lost = (): string[] =>
    limits().length > 0
      ? []
      : [...bag.folders].flatMap(([id, folder]) => (listing.ids.has(id) ? [] : [folder]));
  // A listing can miss an item when others change meanwhile. So list again before calling it lost.
  if (lost().some((folder) => request.prune || !bag.itemAt(folder)?.lostAt))
    await listing.read(connection, EVERYTHING);
  const prunes = Boolean(request.prune) && limits().length === 0;
  return {
    ...(await compareWithBag(connection, bag, listing, prunes)),
    listing,
    network,
    lost: lost(),
    limits: limits(),
    prunes,
  };
}

/** The galaxias and mucuas, with those that the bag already knows: its older items may belong to them. */
async function networkOf(connection: Connection, bag: Bag): Promise<Network> {
  const [listed, own] = await Promise.all([
    directory(connection),
    connection.client.mucuas
      .default()
      .catch(onFailure(['not_offered', 'not_found', 'server_error'], undefined)),
  ]);
  const before = bag.network();
  const isIntact = before?.sha256 === bag.manifest.get(NETWORK);
  const isSame = before?.server === connection.site || (own && before?.mucua === own.smid);
  if (before && isIntact && !isSame)
    throw new Failure('backup_of_another', { path: bag.root, server: before.server });
  const merged = <T extends Named>(old: T[] = [], now: T[]): T[] => [
    ...new Map([...old, ...now].map((record) => [record.smid, record])).values(),
  ];
  return {
    server: connection.site,
    mucua: own?.smid ?? before?.mucua,
    galaxias: merged(before?.galaxias, listed.galaxias),
    mucuas: merged(before?.mucuas, listed.mucuas),
  };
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
    elsewhere,
    failed: [],
    limits,
    isWhole: limits.length === 0,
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

  async function commit(prunes: boolean): Promise<Done> {
    const pruned = { items: prunes ? plan.lost.length : 0, files: 0 };
    const done: Done = { fetched: 0, bytes: 0, mended: 0, failed: [], pruned };
    let staged = 0;
    for (const item of listing.items) {
      const wanted = changed.get(item.smid)?.map((at) => ({ at, file: item.content[at] as ContentItem }));
      // An item that the run did not reach stays as it was.
      if (!wanted?.every(({ file }) => fetched.has(workNameOf(item, file)))) continue;
      reportProgress(connection, { step: 'closing_backup', done: staged++, total: changed.size });
      // Node frees its buffers, and handles signals, only between turns of the event loop.
      if (staged % ITEMS_PER_TURN === 0) await nextTurn();
      pruned.files += await stageItem({ writer, listed: network, fetched, prunes }, item);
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
    stageLost(writer, plan.lost, prunes);
    const [galaxias, mucuas] = [network.galaxias, network.mucuas].map((all) => all.map(({ raw }) => raw));
    writer.putText(NETWORK, [
      jsonText({ format: 'bbx-backup', version: BACKUP_VERSION, ...network, galaxias, mucuas }),
    ]);
    writer.commit(readme);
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
    (plan.limits.length > 0 && !name.startsWith('new-')) ||
    (name.endsWith('.damaged') && !plan.prunes) ||
    (name.includes('.') && fetched.has(name.replace(/\..*/, '')));
  writer.emptyWorkFolder(mayBeWanted);
  return done;
}
