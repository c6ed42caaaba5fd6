import { Failure } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import { parseReference, type Reference } from '../../domain/reference.js';
import type { Place, Saber, SaberId, SaberKind } from '../../domain/saber.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { SABER_KINDS, unlessDamaged } from '../../engine/catalog/catalog.js';
import { liveOrOffline, recentItem } from '../../engine/catalog/offline.js';
import { type Connection, reportProgress } from '../../engine/connection.js';
import { readIfExists } from '../../engine/items.js';
import { directory } from '../../engine/places.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Answer } from '../../store/small-files.js';
import { catalogItem } from './search-catalog.js';

/** The item behind a REF, as the mucua has it now. `kind` narrows what a bare id may be. */
export async function lookUp(connection: Connection, ref: string, kind?: SaberKind): Promise<Saber> {
  const reference = parseReference(ref);
  const kinds = kindsOf(reference, kind);
  const known = reference.place ? undefined : knownItem(connection, reference, kinds)?.value;
  const atKnownPlace =
    known?.galaxia_smid &&
    known.mucua_smid &&
    (await readIfExists(connection, { ...known, smid: reference.id }));
  if (atKnownPlace) return atKnownPlace;

  const places = reference.place ? [reference.place] : await everyPlace(connection);
  const candidates = kinds.flatMap((each) =>
    places.map((place) => ({ ...place, kind: each, smid: reference.id })),
  );

  // One unclear answer of each kind is enough: reading it again searches the listing for the item.
  const unsure = new Map<SaberKind, SaberId>();
  for (let start = 0; start < candidates.length; start += readsAtOnce(connection)) {
    const batch = candidates.slice(start, start + readsAtOnce(connection));
    const peeks = await Promise.allSettled(
      batch.map(async (id) => {
        const peeked = await connection.client.saberes.peek(id);
        if (peeked === 'unsure') unsure.set(id.kind, id);
        return peeked;
      }),
    );
    // If one place has the item, errors from the others do not matter.
    for (const peek of peeks)
      if (peek.status === 'fulfilled' && typeof peek.value === 'object') return peek.value;
    for (const peek of peeks) if (peek.status === 'rejected') throw peek.reason;
  }
  for (const id of unsure.values()) {
    const found = await readIfExists(connection, id);
    if (found) return found;
  }
  throw notFoundFailure(connection, reference, ref);
}

/** For showing only: with `--offline`, or in an outage, the item comes from the catalogue. */
export async function lookUpToShow(connection: Connection, ref: string, kind?: SaberKind): Promise<Saber> {
  const reference = parseReference(ref);
  return liveOrOffline(
    connection,
    () => lookUp(connection, ref, kind),
    () => knownItem(connection, reference, kindsOf(reference, kind)),
    'not_copied',
  );
}

function kindsOf(reference: Reference, kind = reference.kind): readonly SaberKind[] {
  return kind ? [kind] : SABER_KINDS;
}

function knownItem(
  connection: Connection,
  reference: Reference,
  kinds: readonly SaberKind[],
): Answer<Saber> | undefined {
  for (const kind of kinds) {
    const known =
      recentItem(connection, kind, reference.id) ??
      unlessDamaged(() => catalogItem(connection, kind, reference));
    if (known) return known;
  }
  return undefined;
}

/** Each galaxia with its own default mucua comes first, since most items live there. */
async function everyPlace(connection: Connection): Promise<Place[]> {
  const { galaxias, mucuas } = await directory(connection);
  return galaxias
    .flatMap((galaxia) =>
      mucuas.map((mucua) => ({ galaxia, mucua, rank: mucua.smid === galaxia.default_mucua ? 0 : 1 })),
    )
    .sort((first, second) => first.rank - second.rank)
    .map(({ galaxia, mucua }) => ({ galaxia_smid: galaxia.smid, mucua_smid: mucua.smid }));
}

/** Another mucua's address is tried here first, since records are synced between mucuas. */
function notFoundFailure({ client }: Connection, { site }: Reference, ref: string): Failure {
  return site && site !== client.site
    ? new Failure('other_mucua', { address: site, server: client.site })
    : new Failure('not_found', { what: ref });
}

export interface Missing {
  ref: string;
  failure: Failure;
}

export interface LookUpOptions {
  kind?: SaberKind;
  /** A ref that names nothing is `missing`. Otherwise it is thrown when it is all that was asked. */
  failsAlone?: boolean;
}

/** The items behind many refs, each once and in the order asked. */
export async function lookUpMany(
  connection: Connection,
  given: string[],
  { kind, failsAlone }: LookUpOptions = {},
): Promise<{ items: Saber[]; missing: Missing[] }> {
  given.forEach(parseReference);
  const refs = [...new Set(given)];
  const found = await runBatch<string, Saber | Missing>(connection, refs, {
    step: 'choosing',
    parallel: readsAtOnce(connection),
    work: await prepareLookUp(connection, refs, kind),
    failed: failsAlone || given.length > 1 ? (ref, failure) => ({ ref, failure }) : undefined,
  });
  const seen = new Set<string>();
  return {
    items: found.filter((each) => 'smid' in each).filter(({ smid }) => addIfNew(seen, smid)),
    missing: found.filter((each) => 'failure' in each),
  };
}

/** A page of the listing takes about as long as asking for this many items. */
const ITEMS_A_PAGE_COSTS = 10;

/**
 * `lookUp` for many refs. It first reads the listing, for as long as that is cheaper than asking item by item,
 * so every record is as the mucua has it now.
 */
export async function prepareLookUp(
  connection: Connection,
  refs: string[],
  kind?: SaberKind,
): Promise<(ref: string) => Promise<Saber>> {
  const pending = new Set(refs.map((ref) => ref.split('/').at(-1)));
  const listed = new Map<string, Saber>();
  for (const each of kind ? [kind] : SABER_KINDS) {
    if (pending.size <= ITEMS_A_PAGE_COSTS) break;
    let read = 0;
    for await (const { items, item_count } of listAll(connection.client, { kind: each })) {
      for (const item of items)
        if (pending.delete(item.smid)) listed.set(item.ref, item).set(item.smid, item);
      read += items.length;
      reportProgress(connection, { step: `listing_${each}`, done: read, total: Math.max(read, item_count) });
      if (pending.size <= Math.ceil((item_count - read) / LISTING_PAGE_SIZE) * ITEMS_A_PAGE_COSTS) break;
    }
  }
  return async (ref) => {
    const item = listed.get(ref) ?? (await lookUp(connection, ref, kind));
    listed.set(ref, item);
    return item;
  };
}
