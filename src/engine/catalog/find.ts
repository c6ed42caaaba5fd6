import { Failure } from '../../domain/failure.js';
import { parseReference, type Reference } from '../../domain/reference.js';
import type { Place, Saber, SaberId, SaberKind } from '../../domain/saber.js';
import type { Answer } from '../../store/small-files.js';
import { readsAtOnce } from '../batch.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { directory } from '../places.js';
import { SABER_KINDS, unlessDamaged } from './catalog.js';
import { catalogItem } from './queries.js';
import { liveOrOffline, recentItem } from './remember.js';

/** The item behind a REF, as the mucua has it now. `kind` narrows what a bare id may be. */
export async function findSaber(connection: Connection, ref: string, kind?: SaberKind): Promise<Saber> {
  const reference = parseReference(ref);
  const kinds = kindsOf(reference, kind);
  const known = reference.place ? undefined : knownItem(connection, reference, kinds)?.value;
  const placed =
    known?.galaxia_smid &&
    known.mucua_smid &&
    (await readIfExists(connection, { ...known, smid: reference.id }));
  if (placed) return placed;

  const places = reference.place ? [reference.place] : await everyPlace(connection);
  const candidates = kinds.flatMap((each) =>
    places.map((place) => ({ ...place, kind: each, smid: reference.id })),
  );

  // One that failed stands for its kind: a listing then says where the item is, if anywhere.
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
    // A hit beats a sibling's error.
    for (const peek of peeks)
      if (peek.status === 'fulfilled' && typeof peek.value === 'object') return peek.value;
    for (const peek of peeks) if (peek.status === 'rejected') throw peek.reason;
  }
  for (const id of unsure.values()) {
    const found = await readIfExists(connection, id);
    if (found) return found;
  }
  throw absent(connection, reference, ref);
}

/** For showing only: with `--offline`, or in an outage, the item comes from the catalogue. */
export async function viewSaber(connection: Connection, ref: string, kind?: SaberKind): Promise<Saber> {
  const reference = parseReference(ref);
  return liveOrOffline(
    connection,
    () => findSaber(connection, ref, kind),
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
function absent({ client }: Connection, { site }: Reference, ref: string): Failure {
  return site && site !== client.site
    ? new Failure('other_mucua', { address: site, server: client.site })
    : new Failure('not_found', { what: ref });
}
