import { resolve } from 'node:path';
import type { Directory, Galaxia } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import { fileLabel, type Place, type Saber } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import { runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, requireLogin, signalOf } from '../../engine/connection.js';
import { itemsBroughtBack } from '../../engine/items.js';
import { recreatedItems, type Recreation } from '../../engine/send/recreate.js';
import { knownVisibility } from '../history/list.js';
import { RESTORE_JOURNAL } from '../history/recreate.js';
import { Bag } from './bag.js';
import { type Network, NO_NETWORK } from './bag-network.js';
import { type BagFile, bagIdOf, type BagItem, findSameFile, RECORD } from './bag-format.js';
import { EVERYTHING, Listing } from './listing.js';
import { PlaceMap } from './restore-places.js';
import { CARRIER_JOURNAL, filesToSend, isOlder, planRefills, type Refill } from './restore-refill.js';

export interface RestoreRequest {
  folder: string;
  /** Without them, everything. An item that is named is restored even if it was deleted. */
  refs?: string[];
  includeDeleted?: boolean;
}

/** Enough of an item to name it and to link to it. */
export type LinkLabel = Pick<
  Saber,
  'kind' | 'smid' | 'slug' | 'ref' | 'title' | 'is_public' | 'galaxia_smid' | 'mucua_smid'
>;

export interface RestoreResult {
  /** `present` is on the mucua as in the bag; `kept` is there too, has changed since, and is left as it is. */
  result: 'planned' | 'restored' | 'present' | 'kept' | 'failed';
  /** Absent when its record is too damaged to be read. */
  old?: LinkLabel;
  /** In the bag. */
  folder: string;
  now?: LinkLabel;
  /** The names of its files that the bag never had. */
  missingFiles: string[];
  /** Fields that the mucua did not store. */
  notStored: string[];
  failure?: Failure;
}

export interface RestorePlan {
  /** The bag's own mucua, for the old links. */
  network: Network;
  places: PlaceMap;
  /** To be created first. */
  galaxias: Galaxia[];
  /** Oldest first. */
  results: RestoreResult[];
  /** For each `planned` result, and for what an earlier run made: a late write may have created it twice. */
  recreations: Map<RestoreResult, Omit<Recreation, 'place'>>;
  /** For each `planned` result whose item is on the mucua without its files. */
  refills: Map<RestoreResult, Refill>;
  /** The titles of the items whose record on the mucua is older than the bag's. */
  outdated: string[];
  /** A stopped refill left carriers on the mucua. */
  hasCarriersLeft: boolean;
  /** Of the items to create or refill. */
  count: number;
  publicCount: number;
  bytes: number;
  /** Items left out because the mucua had already lost them at the last backup. */
  deleted: number;
  /** Deleted items left out because they came back, and the bag has the newer item too. */
  superseded: number;
  /** Of the items to create, those that are public in the bag but that this computer last knew as private. */
  hiddenSince: number;
}

interface BagFolder {
  folder: string;
  /** `undefined` when its record cannot be read. */
  bagItem: ReturnType<Bag['itemAt']>;
}

/** What the mucua lists, and what this computer remembers. */
interface Context {
  connection: Connection;
  bag: Bag;
  places: PlaceMap;
  listing: Listing;
  onMucua: Map<string, LinkLabel & Pick<Saber, 'last_update'> & { digest: string }>;
  duplicates: DuplicateFinder;
  /** What earlier restores made, by the smid in the bag. */
  recreated: ReturnType<typeof recreatedItems>;
  moves: ReturnType<typeof itemsBroughtBack>;
  visibility: Map<string, boolean>;
  hasCarriersLeft: boolean;
}

/** What to do with one item of the bag. */
interface Decision extends BagFolder {
  result: RestoreResult;
  recreation?: Omit<Recreation, 'place'>;
  isOutdated?: boolean;
  isHiddenSince?: boolean;
}

/** Checks the bag against its digests and against the mucua. It writes nothing. */
export async function planRestore(given: Connection, request: RestoreRequest): Promise<RestorePlan> {
  const connection = forTransfer(given, { asMember: true });
  const bag = Bag.at(resolve(connection.host.cwd, request.folder));
  if (!(await bag.load(signalOf(connection)))) bag.rebuildManifest();
  if (bag.pathsOutside[0]) throw new Failure('backup_path_outside', { path: bag.pathsOutside[0] });
  const { chosen, lost } = choose(bag, request);
  await requireLogin(connection);
  const network = intactNetwork(bag);
  const context = await readContext(connection, bag, network);

  // A backup may have run between the loss of a disk and the sync that brought the records back.
  const back = lost.filter(({ bagItem }) => bagItem && context.onMucua.has(bagItem.item.smid));
  const candidates = chosen.concat(back);
  const wanted = request.refs ? candidates : withoutSuperseded(context, candidates, network);
  const decisions = await runBatch<BagFolder, Decision>(connection, wanted, {
    step: 'comparing_backup',
    nameOf: ({ bagItem, folder }) => bagItem?.item.title ?? folder,
    work: (each) => decide(context, each),
    failed: (each, failure) => decisionOf(each, { result: 'failed', failure }),
  });
  const refills = await decideRefills(context, decisions, request.refs !== undefined);

  const recreations: RestorePlan['recreations'] = new Map();
  for (const { result, recreation } of decisions) if (recreation) recreations.set(result, recreation);
  const planned = decisions.flatMap(
    ({ result, recreation }) => (result.result === 'planned' && recreation) || [],
  );
  const files = [...planned, ...refills.values()].flatMap((each) => each.files);
  return {
    network,
    places: context.places,
    galaxias: context.places.galaxiasToCreate(
      request.refs ? new Set(planned.map(({ record }) => record.galaxia_smid)) : 'all',
    ),
    results: decisions.map(({ result }) => result),
    recreations,
    refills,
    outdated: decisions.flatMap(({ isOutdated, bagItem }) =>
      isOutdated && bagItem ? bagItem.item.title : [],
    ),
    hasCarriersLeft: context.hasCarriersLeft,
    count: planned.length + refills.size,
    publicCount: planned.filter(({ record }) => record.is_public).length,
    bytes: files.reduce((total, { size }) => total + (size ?? 0), 0),
    deleted: lost.length - back.length,
    superseded: candidates.length - wanted.length,
    hiddenSince: decisions.filter(({ isHiddenSince }) => isHiddenSince).length,
  };
}

function intactNetwork(bag: Bag): Network {
  const network = bag.network();
  return network?.isIntact ? network : NO_NETWORK;
}

async function readContext(connection: Connection, bag: Bag, network: Network): Promise<Context> {
  const [places, listing] = await Promise.all([
    PlaceMap.on(connection, network),
    new Listing().read(connection, EVERYTHING),
  ]);
  if (!listing.isComplete) throw new Failure('backup_not_listed', {});
  const recreated = recreatedItems(connection, RESTORE_JOURNAL);
  const moves = itemsBroughtBack(connection);
  const carriers = [...recreatedItems(connection, CARRIER_JOURNAL).values()];
  const madeHere = new Set([...recreated.values(), ...moves.values(), ...carriers].map(({ smid }) => smid));
  const onMucua: Context['onMucua'] = new Map();
  const duplicates = new DuplicateFinder(connection);
  for (const item of listing.items) {
    const { smid, last_update } = item;
    onMucua.set(smid, { ...linkLabelOf(item), digest: contentsDigest(item), last_update });
    if (!bag.folders.has(bagIdOf(item)) && !madeHere.has(smid)) duplicates.add(item);
  }
  const visibility = knownVisibility(connection);
  const hasCarriersLeft = carriers.some(({ smid }) => onMucua.has(smid));
  return {
    connection,
    bag,
    places,
    listing,
    onMucua,
    duplicates,
    recreated,
    moves,
    visibility,
    hasCarriersLeft,
  };
}

/** Leaves out each deleted item that came back under another smid, which the bag has too. */
function withoutSuperseded(context: Context, folders: BagFolder[], network: Network): BagFolder[] {
  const superseded = supersededIn(
    folders.flatMap(({ bagItem }) => bagItem ?? []),
    network,
  );
  return folders.filter(({ bagItem }) => {
    if (!bagItem?.lostAt) return true;
    const later = laterSmids(context, bagItem.item.smid);
    // One that is on the mucua gets its result, with the new link.
    if ([bagItem.item.smid, ...later].some((smid) => context.onMucua.has(smid))) return true;
    return (
      !superseded.has(bagItem.item.smid) && !later.some((smid) => context.bag.folders.has(bagIdOf({ smid })))
    );
  });
}

async function decide(context: Context, each: BagFolder): Promise<Decision> {
  const { connection, bag, onMucua } = context;
  const { folder, bagItem } = each;
  if (!bagItem) throw new Failure('backup_damaged', { path: `${folder}/${RECORD}` });
  const { item } = bagItem;

  // The mucua still has it.
  const original = onMucua.get(item.smid);
  if (original) {
    const isSame = original.digest === contentsDigest(item);
    const isOutdated = !isSame && isOlder(original, item);
    return { ...decisionOf(each, { result: isSame ? 'present' : 'kept', now: original }), isOutdated };
  }

  // This computer brought it back. What an earlier restore made of it may be unfinished, and is handled below.
  const earlier = context.recreated.get(item.smid);
  const later = laterSmids(context, item.smid);
  const successor = later.find((smid) => smid !== earlier?.smid && onMucua.has(smid));
  if (successor) return decisionOf(each, { result: 'kept', now: onMucua.get(successor) });

  if (!bagItem.isIntact) throw new Failure('backup_damaged', { path: `${folder}/${RECORD}` });
  const bagFiles = item.content.flatMap((file) => {
    const inBag = findSameFile(bagItem.files, file);
    return inBag ? [{ ...inBag, caption: file.caption }] : [];
  });
  const place = context.places.of(item);
  const madeBefore = earlier?.isComplete ? onMucua.get(earlier.smid) : undefined;
  const isUnfinished = earlier && !earlier.isComplete;

  // Another computer restored it.
  const duplicate =
    !madeBefore && !isUnfinished && place && (await context.duplicates.take(item, bagFiles, place));
  if (duplicate) {
    const result = duplicate.is_public === item.is_public ? 'present' : 'kept';
    return decisionOf(each, { result, now: linkLabelOf(duplicate) });
  }

  // It is created again, and stays private if this computer last knew it so.
  const files = await filesToSend(connection, { bag, folder }, bagFiles, !madeBefore);
  const lastVisibility = [item.smid, ...later].flatMap((smid) => context.visibility.get(smid) ?? []).at(-1);
  const mustHide = item.is_public && lastVisibility === false;
  const record = mustHide ? { ...item, is_public: false } : item;
  const decision = decisionOf(each, {
    result: madeBefore ? 'present' : 'planned',
    old: linkLabelOf(record),
    now: madeBefore,
    missingFiles: item.content.filter((file) => !findSameFile(bagFiles, file)).map(fileLabel),
  });
  return {
    ...decision,
    recreation: { key: item.smid, record, files },
    isHiddenSince: mustHide && !madeBefore,
  };
}

/** Changes the decision for each item that is on the mucua without its files. */
async function decideRefills(
  { connection, bag, listing, visibility }: Context,
  decisions: Decision[],
  readsBytes: boolean,
): Promise<RestorePlan['refills']> {
  // An item that came back under a new smid can lose its files too. Its own record in the bag goes first.
  const chosen = new Map<string, { folder: string; bagItem: BagItem; decision: Decision }>();
  for (const decision of decisions) {
    const { folder, bagItem, result } = decision;
    const smid = result.now?.smid;
    if (smid && bagItem?.isIntact && (smid === bagItem.item.smid || !chosen.has(smid)))
      chosen.set(smid, { folder, bagItem, decision });
  }
  const found = await planRefills(connection, listing.items, { bag, chosen, visibility, readsBytes });
  const refills: RestorePlan['refills'] = new Map();
  for (const [smid, { decision }] of chosen) {
    const refill = found.get(smid);
    if (!refill) continue;
    decision.recreation = undefined;
    if (refill instanceof Failure) {
      decision.result = { ...decision.result, result: 'failed', now: undefined, failure: refill };
    } else {
      decision.result = { ...decision.result, result: 'planned', missingFiles: refill.missingFiles };
      refills.set(decision.result, refill);
    }
  }
  return refills;
}

function decisionOf(
  { folder, bagItem }: BagFolder,
  result: Pick<RestoreResult, 'result'> & Partial<RestoreResult>,
): Decision {
  const old = bagItem && linkLabelOf(bagItem.item);
  return { folder, bagItem, result: { folder, old, missingFiles: [], notStored: [], ...result } };
}

/** Every smid that an undo or a restore of this computer has given an item since. */
function laterSmids(context: Context, smid: string): string[] {
  const next = [context.moves.get(smid), context.recreated.get(smid)].flatMap((label) => label?.smid ?? []);
  return next.flatMap((each) => [each, ...laterSmids(context, each)]);
}

export function linkLabelOf(item: LinkLabel): LinkLabel {
  const { kind, smid, slug, ref, title, is_public, galaxia_smid, mucua_smid } = item;
  return { kind, smid, slug, ref, title, is_public, galaxia_smid, mucua_smid };
}

function choose(
  bag: Bag,
  { refs, includeDeleted }: RestoreRequest,
): { chosen: BagFolder[]; lost: BagFolder[] } {
  const notFound = new Map(refs?.map((ref) => [parseReference(ref).id, ref]));
  const chosen: BagFolder[] = [];
  const lost: BagFolder[] = [];
  for (const [id, folder] of bag.folders) {
    const bagItem = bag.itemAt(folder);
    const isNamed =
      [id, bagItem?.item.smid, bagItem?.item.slug].filter((name) => name && notFound.delete(name)).length > 0;
    if (refs ? isNamed : includeDeleted || !bagItem?.lostAt) chosen.push({ folder, bagItem });
    else if (!refs) lost.push({ folder, bagItem });
  }
  for (const ref of notFound.values()) throw new Failure('not_in_backup', { ref });
  const createdOf = ({ bagItem }: BagFolder): string => bagItem?.item.created ?? '';
  chosen.sort(
    (one, other) => Number(createdOf(one) > createdOf(other)) - Number(createdOf(one) < createdOf(other)),
  );
  return { chosen, lost };
}

/** Of all that a person can change. `last_update` would not do: making a thumbnail may move it. */
function contentsDigest({ raw, content, last_update, is_local, ...fields }: Saber): string {
  return shortDigest(JSON.stringify([fields, content.map((file) => file.raw)]));
}

/** Finds what another computer has restored: an item with a new smid, but the same fields and the same bytes. */
class DuplicateFinder {
  readonly #candidates = new Map<string, Saber[]>();
  readonly #checksums: Checksums;

  constructor(connection: Connection) {
    this.#checksums = new Checksums(connection);
  }

  add(item: Saber): void {
    const key = fieldsDigest(item, item.galaxia_smid);
    this.#candidates.set(key, [...(this.#candidates.get(key) ?? []), item]);
  }

  /** Each item on the mucua can match only one in the bag. */
  async take(record: Saber, files: BagFile[], place: Place): Promise<Saber | undefined> {
    const candidates = this.#candidates.get(fieldsDigest(record, place.galaxia_smid)) ?? [];
    for (const [index, candidate] of candidates.entries())
      if (await this.#hasSameFiles(candidate, files)) return candidates.splice(index, 1)[0];
    return undefined;
  }

  async #hasSameFiles(item: Saber, files: BagFile[]): Promise<boolean> {
    if (item.content.length !== files.length) return false;
    for (const [index, { hash_sum, size, sha256 }] of files.entries()) {
      const file = item.content[index];
      if (hash_sum && file?.hash_sum === hash_sum) continue;
      if (!file || !(await this.#checksums.hasSameBytes(item, file, { size, digests: { sha256 } })))
        return false;
    }
    return true;
  }
}

/** The smids of the deleted items that have a duplicate in the bag (same fields and bytes), lost later or never. */
function supersededIn(bagItems: BagItem[], { galaxias }: Directory): Set<string> {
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

/** Without the visibility: an item that was hidden since must not get a public duplicate. */
function fieldsDigest(item: Saber, galaxia: string): string {
  const { type, title, description, tags, contributor, author, date, rights } = item;
  const fields = [galaxia, type, title, description, tags, contributor, author, date, rights];
  return shortDigest(JSON.stringify(fields).normalize('NFC'));
}
