/** Which items of a bag a restore is about, and which version of each. It makes no request. */
import { resolve } from 'node:path';
import type { Directory } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { localTime } from './as-of.js';
import { Bag } from './bag.js';
import { type BagItem, findSameFile, type Version } from './bag-format.js';
import { type Network, NO_NETWORK } from './bag-network.js';
import { namesOf } from './log.js';
import { fieldsDigest } from './loss.js';
import { newestVersion, versionAt, versionsOf } from './versions.js';

export interface RestoreRequest {
  folder: string;
  /** Without them, everything. An item that is named is restored even if it was deleted. */
  refs?: string[];
  /** An ISO 8601 time. Items that the mucua still has go back to it too. */
  asOf?: string;
  includeDeleted?: boolean;
  keepsVisibility?: boolean;
}

export interface BagEntry {
  id: string;
  folder: string;
  /** Both are `undefined` when its record cannot be read. */
  bagItem: ReturnType<Bag['itemAt']>;
  /** The one to restore. */
  version?: Version;
}

export interface Source {
  request: RestoreRequest;
  bag: Bag;
  network: Network;
  /** Every item that the mucua had at the last backup. */
  living: BagItem[];
  /** Oldest first. */
  chosen: BagEntry[];
  /** Left out, since they were already deleted at the time in question. */
  deleted: BagEntry[];
  /** The ids of all the items that the bag knew at that time. */
  known: Set<string>;
  /** Of those, the ones that some run found gone. Another item of the bag may have stood in for them. */
  onceLost: Set<string>;
  /** The smids of the items that the last backup found gone. */
  lost: Set<string>;
  /** The last run that changed an item. */
  lastRunAt: string;
  /** The refs that name nothing in the bag. */
  unknownRefs: string[];
}

export async function openSource(connection: Connection, request: RestoreRequest): Promise<Source> {
  const { refs, asOf, includeDeleted } = request;
  const bag = await Bag.open(resolve(connection.host.cwd, request.folder), signalOf(connection));
  if (bag.pathsOutside[0]) throw new Failure('backup_path_outside', { path: bag.pathsOutside[0] });
  const notFound = new Map(refs?.map((ref) => [parseReference(ref).id, ref]));
  const found: Pick<Source, 'living' | 'chosen' | 'deleted' | 'known' | 'onceLost' | 'lost' | 'lastRunAt'> = {
    living: [],
    chosen: [],
    deleted: [],
    known: new Set(),
    onceLost: new Set(),
    lost: new Set(),
    lastRunAt: '',
  };
  let firstRun: string | undefined;

  for await (const { id, folder, bagItem } of bag.items(signalOf(connection))) {
    const isNamed =
      [id, ...(bagItem ? namesOf(bagItem) : [])].filter((name) => notFound.delete(name)).length > 0;
    if (bagItem && !bagItem.lostAt) found.living.push(bagItem);
    if (bagItem?.lostAt) found.lost.add(bagItem.item.smid);
    const changedAt = bagItem?.lostAt ?? bagItem?.seenAt ?? '';
    if (changedAt > found.lastRunAt) found.lastRunAt = changedAt;
    const firstSeen = bagItem && versionsOf(bagItem)[0]?.seenAt;
    if (firstSeen && (!firstRun || firstSeen < firstRun)) firstRun = firstSeen;
    const version = bagItem && (asOf ? versionAt(bagItem, asOf) : newestVersion(bagItem));
    if (bagItem && !version) continue;
    found.known.add(id);
    if (bagItem && versionsOf(bagItem).some(({ lostAt }) => lostAt)) found.onceLost.add(id);
    const wasDeleted = asOf ? version?.lostAt && version.lostAt <= asOf : bagItem?.lostAt;
    if (refs ? isNamed : includeDeleted || !wasDeleted) found.chosen.push({ id, folder, bagItem, version });
    else if (!refs) found.deleted.push({ id, folder, bagItem, version });
  }
  if (asOf && firstRun && asOf < firstRun)
    throw new Failure('backup_too_young', { first: localTime(firstRun) });
  const createdOf = ({ bagItem }: BagEntry): string => bagItem?.item.created ?? '';
  found.chosen.sort(
    (one, other) => Number(createdOf(one) > createdOf(other)) - Number(createdOf(one) < createdOf(other)),
  );
  const network = bag.network();
  return {
    ...found,
    request,
    bag,
    network: network?.isIntact ? network : NO_NETWORK,
    unknownRefs: [...notFound.values()],
  };
}

/** The smids of the deleted items that have a duplicate in the bag (same fields and bytes), lost later or never. */
export function supersededIn(bagItems: BagItem[], { galaxias }: Directory): Set<string> {
  const contentKeyOf = ({ item, files }: BagItem): string => {
    // A galaxia that was restored has another smid too.
    const galaxia = galaxias.find(({ smid }) => smid === item.galaxia_smid)?.name ?? item.galaxia_smid;
    const bytes = item.content.map((file) => findSameFile(files, file)?.sha256 ?? file.hash_sum);
    return `${fieldsDigest(item, galaxia)} ${bytes.join()}`;
  };
  const lostTimeOf = ({ lostAt }: BagItem): number => (lostAt ? Date.parse(lostAt) : Infinity);
  const lost = bagItems.filter(({ lostAt }) => lostAt);
  const lastLostTimes = new Map(lost.map((bagItem) => [contentKeyOf(bagItem), 0]));
  for (const bagItem of lost.length > 0 ? bagItems : []) {
    const key = contentKeyOf(bagItem);
    if (lostTimeOf(bagItem) > (lastLostTimes.get(key) ?? Infinity))
      lastLostTimes.set(key, lostTimeOf(bagItem));
  }
  const earlier = lost.filter(
    (bagItem) => lostTimeOf(bagItem) < (lastLostTimes.get(contentKeyOf(bagItem)) ?? 0),
  );
  return new Set(earlier.map(({ item }) => item.smid));
}
