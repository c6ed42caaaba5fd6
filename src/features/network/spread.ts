/** A mucua goes on showing a hidden item until it syncs. So whatever hides one makes the neighbours sync. */
import { isFailure, recoverable } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { connectToProfile } from '../../engine/connect.js';
import { type Connection, requireLogin, withListener, withScope } from '../../engine/connection.js';
import { readIfExists } from '../../engine/items.js';
import { directory } from '../../engine/places.js';
import { ifUnavailable } from '../backup/create-setup.js';
import { profilesAt } from './neighbours.js';
import { listRotas, rotaPlace } from './rotas.js';
import { syncGalaxias } from './sync.js';

export interface Spread {
  items: Saber[];
  /** The profiles to sync, the nearest first. */
  profiles: string[];
  /** Profiles whose mucuas are off, or that have no login. */
  unreached: string[];
  /** The names of the rotas that lead to no profile. */
  unsaved: string[];
}

/** It follows the rotas from each profile to the next, and writes nothing. */
export async function planSpread(connection: Connection, items: Saber[]): Promise<Spread> {
  const spread: Spread = { items, profiles: [], unreached: [], unsaved: [] };
  if (items.length === 0) return spread;
  const { profiles: saved } = await connection.store.settings.read();
  const [found, unsaved] = [new Set<string>(), new Set<string>()];
  async function follow(from: Connection): Promise<void> {
    for (const galaxia of (await directory(from)).galaxias) {
      if (!items.some(({ galaxia_smid }) => galaxia_smid === galaxia.smid)) continue;
      for (const rota of (await listRotas(from, await rotaPlace(from, galaxia)).catch(ifUnavailable)) ?? []) {
        const names = profilesAt(saved, from.site, rota);
        if (names.length === 0) unsaved.add(rota.name);
        for (const name of names) if (saved[name]?.server !== connection.site) found.add(name);
      }
    }
  }
  await follow(connection);
  for (const name of found) {
    const isReached = await onNeighbour(connection, name, (neighbour) => follow(neighbour).then(() => true));
    spread[isReached ? 'profiles' : 'unreached'].push(name);
  }
  return { ...spread, unsaved: [...unsaved] };
}

/** Gives the profiles that may still show an item. */
export async function spreadHidings(
  connection: Connection,
  { items, profiles, unreached }: Spread,
): Promise<string[]> {
  const behind = [...unreached];
  for (const name of profiles)
    if (!(await onNeighbour(connection, name, (neighbour) => isHiddenBySync(neighbour, items))))
      behind.push(name);
  return behind;
}

/** Only reading tells: a sync that fails for one rota still brings the others, and one that ends well may have no rota here. */
async function isHiddenBySync(neighbour: Connection, items: Saber[]): Promise<boolean> {
  const shared = (await directory(neighbour)).galaxias.flatMap(({ smid }) =>
    items.some(({ galaxia_smid }) => galaxia_smid === smid) ? smid : [],
  );
  if (shared.length > 0) await syncGalaxias(neighbour, { galaxias: shared }).catch(recoverable);
  const shown = await runBatch(neighbour, items, {
    step: 'checking',
    parallel: readsAtOnce(neighbour),
    nameOf: ({ title }) => title,
    work: async (item) => Boolean((await readIfExists(neighbour, item))?.is_public),
    failed: () => true,
  });
  return !shown.includes(true);
}

/** False when the neighbour fails. One that is off is not waited for. */
async function onNeighbour(
  connection: Connection,
  profile: string,
  work: (neighbour: Connection) => Promise<boolean>,
): Promise<boolean> {
  const opened = await connectToProfile(connection, profile).catch(recoverable);
  if (isFailure(opened)) return false;
  const neighbour = withListener(withScope(opened, { waitSeconds: 0, asMember: true }), connection.onEvent);
  const result = await requireLogin(neighbour)
    .then(() => work(neighbour))
    .catch(recoverable)
    .finally(() => opened.close());
  return result === true;
}
