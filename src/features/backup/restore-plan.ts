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
import { Bag, type Network } from './bag.js';
import { type Entry, idOf, keptAs, type KeptFile, NETWORK, RECORD } from './bag-format.js';
import { EVERYTHING, Listing } from './create-plan.js';
import { Places } from './restore-places.js';
import { CARRIER_JOURNAL, filesToSend, findLacks, isOlder, type Refill } from './restore-refill.js';

export interface RestoreRequest {
  folder: string;
  /** Without them, everything. An item that is named is restored even if it was deleted. */
  refs?: string[];
  includeDeleted?: boolean;
}

/** Enough of an item to name it and to link to it. */
export type Label = Pick<
  Saber,
  'kind' | 'smid' | 'slug' | 'ref' | 'title' | 'is_public' | 'galaxia_smid' | 'mucua_smid'
>;

export interface RestoreResult {
  /** `present` is on the mucua as in the bag; `kept` is there too, but has changed since. */
  result: 'planned' | 'restored' | 'present' | 'kept' | 'failed';
  /** Absent when its record is too damaged to be read. */
  old?: Label;
  /** In the bag. */
  folder: string;
  now?: Label;
  /** The names of its files that the bag never held. */
  missingFiles: string[];
  /** Fields that the mucua did not keep. */
  notStored: string[];
  failure?: Failure;
}

export interface RestorePlan {
  /** The bag's own mucua, for the old links. */
  network: Network;
  places: Places;
  /** To be created first. */
  galaxias: Galaxia[];
  /** Oldest first. */
  results: RestoreResult[];
  /** For each `planned` result, and for what an earlier run made: a write that landed late may have left it a twin. */
  recreations: Map<RestoreResult, Omit<Recreation, 'place'>>;
  /** For each `planned` result whose item is on the mucua without its files. */
  refills: Map<RestoreResult, Refill>;
  /** The titles of the items whose record on the mucua is older than the bag's. */
  outdated: string[];
  /** A cut refill left carriers on the mucua. */
  hasCarriersLeft: boolean;
  /** Of the items to create or refill. */
  count: number;
  publicCount: number;
  bytes: number;
  /** Items left out because the mucua had already lost them at the last backup. */
  deleted: number;
  /** Deleted items left out because the bag also holds them as they came back. */
  superseded: number;
  /** Of the items to create, those that are public in the bag but that this computer last knew as private. */
  hiddenSince: number;
}

interface Stored {
  folder: string;
  entry: (Entry & { isIntact: boolean }) | undefined;
}

/** Checks the bag against its digests and against the mucua. It writes nothing. */
export async function planRestore(given: Connection, request: RestoreRequest): Promise<RestorePlan> {
  const connection = forTransfer(given, { asMember: true });
  const bag = Bag.at(resolve(connection.host.cwd, request.folder));
  if (!(await bag.load(signalOf(connection)))) bag.recover();
  if (bag.outside[0]) throw new Failure('backup_path_outside', { path: bag.outside[0] });
  const { chosen, lost } = choose(bag, request);
  await requireLogin(connection);

  const stored = bag.network();
  const network =
    stored && stored.sha256 === bag.manifest.get(NETWORK) ? stored : { server: '', galaxias: [], mucuas: [] };
  const [places, listing] = await Promise.all([
    Places.on(connection, network),
    new Listing().read(connection, EVERYTHING),
  ]);
  if (!listing.isComplete) throw new Failure('backup_not_listed', {});
  const recreated = recreatedItems(connection, RESTORE_JOURNAL);
  const moves = itemsBroughtBack(connection);
  const carriers = [...recreatedItems(connection, CARRIER_JOURNAL).values()];
  const ours = new Set([...recreated.values(), ...moves.values(), ...carriers].map(({ smid }) => smid));
  const onMucua = new Map<string, Label & Pick<Saber, 'last_update'> & { digest: string }>();
  const twins = new Twins(connection);
  for (const item of listing.items) {
    onMucua.set(item.smid, { ...labelOf(item), digest: contentsDigest(item), last_update: item.last_update });
    if (!bag.folders.has(idOf(item)) && !ours.has(item.smid)) twins.add(item);
  }

  // A backup may have run between the loss of a disk and the sync that brought the records back.
  const back = lost.filter(({ entry }) => entry && onMucua.has(entry.item.smid));
  for (const each of back) chosen.push(each);

  const recreations: RestorePlan['recreations'] = new Map();
  const resultOf = ({ folder, entry }: Stored, result: RestoreResult['result']): RestoreResult => ({
    result,
    folder,
    old: entry && labelOf(entry.item),
    missingFiles: [],
    notStored: [],
  });

  /** Every smid that an undo or a restore of this computer has given an item since. */
  function laterSmids(smid: string): string[] {
    const next = [moves.get(smid), recreated.get(smid)].flatMap((label) => label?.smid ?? []);
    return next.flatMap((each) => [each, ...laterSmids(each)]);
  }

  const cameBack = cameBackIn(request.refs ? [] : chosen.flatMap(({ entry }) => entry ?? []), network);
  function isSuperseded({ entry }: Stored): boolean {
    if (request.refs || !entry?.lostAt) return false;
    const later = laterSmids(entry.item.smid);
    // One that is on the mucua gets its result, with the new link.
    if ([entry.item.smid, ...later].some((smid) => onMucua.has(smid))) return false;
    return cameBack.has(entry.item.smid) || later.some((smid) => bag.folders.has(idOf({ smid })));
  }

  const visibility = knownVisibility(connection);
  let hiddenSince = 0;
  function isHiddenSince({ smid, is_public }: Saber): boolean {
    const known = [smid, ...laterSmids(smid)].flatMap((each) => visibility.get(each) ?? []);
    return is_public && known.at(-1) === false;
  }

  const outdated: string[] = [];

  async function decide(each: Stored): Promise<RestoreResult> {
    const { folder, entry } = each;
    const original = entry && onMucua.get(entry.item.smid);
    if (original) {
      const isSame = original.digest === contentsDigest(entry.item);
      if (!isSame && isOlder(original, entry.item)) outdated.push(entry.item.title);
      return { ...resultOf(each, isSame ? 'present' : 'kept'), now: original };
    }
    // What an earlier run made of this very item may be unfinished, so it is dealt with below.
    const earlier = entry && recreated.get(entry.item.smid);
    const successor = (entry ? laterSmids(entry.item.smid) : [])
      .map((smid) => onMucua.get(smid))
      .find((later) => later && later.smid !== earlier?.smid);
    if (successor) return { ...resultOf(each, 'kept'), now: successor };
    if (!entry?.isIntact) throw new Failure('backup_damaged', { path: `${folder}/${RECORD}` });
    const { item } = entry;
    const kept = item.content.flatMap((file) => {
      const held = keptAs(entry.files, file);
      return held ? [{ ...held, caption: file.caption }] : [];
    });
    const place = places.of(item);
    const madeBefore = earlier?.isComplete ? onMucua.get(earlier.smid) : undefined;
    const isUnfinished = earlier && !earlier.isComplete;
    const twin = !madeBefore && !isUnfinished && place && (await twins.take(item, kept, place));
    if (twin)
      return {
        ...resultOf(each, twin.is_public === item.is_public ? 'present' : 'kept'),
        now: labelOf(twin),
      };

    const files = await filesToSend(connection, { bag, folder }, kept, !madeBefore);
    const missingFiles = item.content.filter((file) => !keptAs(kept, file)).map(fileLabel);
    const record = isHiddenSince(item) ? { ...item, is_public: false } : item;
    if (record !== item && !madeBefore) hiddenSince++;
    const result = {
      ...resultOf(each, madeBefore ? 'present' : 'planned'),
      old: labelOf(record),
      now: madeBefore,
      missingFiles,
    };
    recreations.set(result, { key: item.smid, record, files });
    return result;
  }

  const wanted = chosen.filter((each) => !isSuperseded(each));
  const results = await runBatch<Stored, RestoreResult>(connection, wanted, {
    step: 'comparing_backup',
    nameOf: ({ entry, folder }) => entry?.item.title ?? folder,
    work: decide,
    failed: (each, failure) => ({ ...resultOf(each, 'failed'), failure }),
  });

  // An item that came back under a new smid can lose its files too. Its own record in the bag goes first.
  const found = new Map<string, { folder: string; entry: Entry; result: RestoreResult }>();
  for (const [index, result] of results.entries()) {
    const { folder, entry } = wanted[index] as Stored;
    const smid = result.now?.smid;
    if (smid && entry?.isIntact && (smid === entry.item.smid || !found.has(smid)))
      found.set(smid, { folder, entry, result });
  }
  const readsBytes = request.refs !== undefined;
  const lacks = await findLacks(connection, listing.items, { bag, stored: found, visibility, readsBytes });
  const refills: RestorePlan['refills'] = new Map();
  for (const [smid, { result }] of found) {
    const lack = lacks.get(smid);
    if (!lack) continue;
    recreations.delete(result);
    if (lack instanceof Failure) Object.assign(result, { result: 'failed', now: undefined, failure: lack });
    else refills.set(Object.assign(result, { result: 'planned', missingFiles: lack.missingFiles }), lack);
  }

  const planned = [...recreations].flatMap(([{ result }, recreation]) =>
    result === 'planned' ? recreation : [],
  );
  const galaxias = places.lacking(
    request.refs ? new Set(planned.map(({ record }) => record.galaxia_smid)) : 'all',
  );
  const publicCount = planned.filter(({ record }) => record.is_public).length;
  const bytes = [...planned, ...refills.values()]
    .flatMap(({ files }) => files)
    .reduce((total, { size }) => total + (size ?? 0), 0);
  return {
    network,
    places,
    galaxias,
    results,
    recreations,
    refills,
    outdated,
    hasCarriersLeft: carriers.some(({ smid }) => onMucua.has(smid)),
    count: planned.length + refills.size,
    publicCount,
    bytes,
    deleted: lost.length - back.length,
    superseded: chosen.length - wanted.length,
    hiddenSince,
  };
}

export function labelOf({ kind, smid, slug, ref, title, is_public, galaxia_smid, mucua_smid }: Label): Label {
  return { kind, smid, slug, ref, title, is_public, galaxia_smid, mucua_smid };
}

function choose(bag: Bag, { refs, includeDeleted }: RestoreRequest): { chosen: Stored[]; lost: Stored[] } {
  const unfound = new Map(refs?.map((ref) => [parseReference(ref).id, ref]));
  const chosen: Stored[] = [];
  const lost: Stored[] = [];
  for (const [id, folder] of bag.folders) {
    const entry = bag.entryAt(folder);
    const isNamed =
      [id, entry?.item.smid, entry?.item.slug].filter((name) => name && unfound.delete(name)).length > 0;
    if (refs ? isNamed : includeDeleted || !entry?.lostAt) chosen.push({ folder, entry });
    else if (!refs) lost.push({ folder, entry });
  }
  for (const ref of unfound.values()) throw new Failure('not_in_backup', { ref });
  const createdOf = ({ entry }: Stored): string => entry?.item.created ?? '';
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
export class Twins {
  readonly #candidates = new Map<string, Saber[]>();
  readonly #sums: Checksums;

  constructor(connection: Connection) {
    this.#sums = new Checksums(connection);
  }

  add(item: Saber): void {
    const key = likenessOf(item, item.galaxia_smid);
    this.#candidates.set(key, [...(this.#candidates.get(key) ?? []), item]);
  }

  /** Each item on the mucua answers for only one in the bag. */
  async take(record: Saber, files: KeptFile[], place: Place): Promise<Saber | undefined> {
    const candidates = this.#candidates.get(likenessOf(record, place.galaxia_smid)) ?? [];
    for (const [index, candidate] of candidates.entries())
      if (await this.#holds(candidate, files)) return candidates.splice(index, 1)[0];
    return undefined;
  }

  async #holds(item: Saber, files: KeptFile[]): Promise<boolean> {
    if (item.content.length !== files.length) return false;
    for (const [index, { hash_sum, size, sha256 }] of files.entries()) {
      const file = item.content[index];
      if (hash_sum && file?.hash_sum === hash_sum) continue;
      if (!file || !(await this.#sums.hasSameBytes(item, file, { size, digests: { sha256 } }))) return false;
    }
    return true;
  }
}

/** The smids of the deleted items that the bag also holds as they came back: with the same fields and bytes, and lost later or never. */
export function cameBackIn(entries: Entry[], { galaxias }: Directory): Set<string> {
  const keyOf = ({ item, files }: Entry): string => {
    // A galaxia that was restored has another smid too.
    const galaxia = galaxias.find(({ smid }) => smid === item.galaxia_smid)?.name ?? item.galaxia_smid;
    const bytes = item.content.map((file) => keptAs(files, file)?.sha256 ?? file.hash_sum);
    return `${likenessOf(item, galaxia)} ${bytes.join()}`;
  };
  const endOf = ({ lostAt }: Entry): number => (lostAt ? Date.parse(lostAt) : Infinity);
  const lost = entries.filter(({ lostAt }) => lostAt);
  const lastEnds = new Map(lost.map((entry) => [keyOf(entry), 0]));
  for (const entry of lost.length > 0 ? entries : []) {
    const key = keyOf(entry);
    if (endOf(entry) > (lastEnds.get(key) ?? Infinity)) lastEnds.set(key, endOf(entry));
  }
  const earlier = lost.filter((entry) => endOf(entry) < (lastEnds.get(keyOf(entry)) ?? 0));
  return new Set(earlier.map(({ item }) => item.smid));
}

/** Without the visibility: an item that was hidden since must not get a public twin. */
function likenessOf(item: Saber, galaxia: string): string {
  const { type, title, description, tags, contributor, author, date, rights } = item;
  const fields = [galaxia, type, title, description, tags, contributor, author, date, rights];
  return shortDigest(JSON.stringify(fields).normalize('NFC'));
}
