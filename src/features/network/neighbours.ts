import type { Galaxia } from '../../domain/directory.js';
import { Failure, isOutage, recoverable } from '../../domain/failure.js';
import { type Rota, rotaNameFor } from '../../domain/rota.js';
import { connectToProfile } from '../../engine/connect.js';
import { type Connection, withScope } from '../../engine/connection.js';
import { PRACTICE } from '../../engine/target.js';
import type { Profile, Settings } from '../../store/settings.js';
import { checkReachable } from '../setup/login.js';
import { authorizedKeys, ownKey } from './keys.js';
import { listRotas, rotaPlace } from './rotas.js';

/** Why a sync failed, if a saved neighbour shows it: it does not answer, or no longer accepts this mucua's key. */
export async function faultOfNeighbours(
  connection: Connection,
  galaxia: Galaxia,
  checksKeys = false,
): Promise<Failure | undefined> {
  const names = await savedNeighbours(connection, galaxia);
  const faults = await Promise.all(names.map((name) => faultOf(connection, name, checksKeys)));
  for (const kind of ['neighbour_off', 'neighbour_lacks_key'] as const) {
    const found = names.filter((_, at) => faults[at] === kind);
    const [name] = found;
    if (name) return new Failure(kind, { galaxia: galaxia.name, names: found.join(', '), name });
  }
  return undefined;
}

/** The profiles that a galaxia's rotas lead to. */
async function savedNeighbours(connection: Connection, galaxia: Galaxia): Promise<string[]> {
  const { site, store } = connection;
  const { profiles } = await store.settings.read();
  const others = otherProfiles(profiles, site).map(([name]) => name);
  if (others.length === 0) return [];
  const rotas = await listRotas(connection, await rotaPlace(connection, galaxia));
  const reached = rotas.flatMap((rota) => profilesAt(profiles, site, rota));
  return others.filter((name) => reached.includes(name));
}

/** The profiles that one rota of the mucua at `site` leads to. */
export function profilesAt(profiles: Settings['profiles'], site: string, rota: Rota): string[] {
  return otherProfiles(profiles, site).flatMap(([name, { server }]) =>
    leadsTo(rota, site, { name, server }) ? name : [],
  );
}

/** Whether a rota of the mucua at `site` has a profile's name, or its address. */
export function leadsTo(
  rota: Rota,
  site: string,
  { name, server }: { name?: string; server: string },
): boolean {
  const hosts = /^(?:[\w+]+:\/\/)?(?:[^@/]+@)?(([^:/]+)(?::\d+)?)/.exec(rota.uri)?.slice(1) ?? [];
  const { hostname, host } = new URL(server);
  // Mucuas on one computer differ only by their ports.
  const address = hostname === new URL(site).hostname ? host : hostname;
  return (name !== undefined && rota.name === rotaNameFor(name)) || hosts.includes(address);
}

function otherProfiles(profiles: Settings['profiles'], site: string): [string, Profile][] {
  return Object.entries(profiles).filter(([name, { server }]) => name !== PRACTICE && server !== site);
}

async function faultOf(
  connection: Connection,
  profile: string,
  checksKeys: boolean,
): Promise<'neighbour_off' | 'neighbour_lacks_key' | undefined> {
  const opened = await connectToProfile(connection, profile);
  const neighbour = withScope(opened, { waitSeconds: 0 });
  try {
    if (isOutage(await checkReachable(neighbour).catch(recoverable))) return 'neighbour_off';
    if (!checksKeys) return undefined;
    const [own, accepted] = await Promise.all([ownKey(connection), authorizedKeys(neighbour)]);
    return accepted.some(({ fingerprint }) => fingerprint === own.fingerprint)
      ? undefined
      : 'neighbour_lacks_key';
  } catch (error) {
    return void recoverable(error);
  } finally {
    await opened.close();
  }
}
