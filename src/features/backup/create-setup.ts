/** All that a backup holds besides the items: places, rotas, keys, accounts and the map's layers. */
import type { Galaxia, Named } from '../../domain/directory.js';
import { Failure, onFailure } from '../../domain/failure.js';
import type { StoredLayer } from '../../domain/layer.js';
import type { Connection } from '../../engine/connection.js';
import { directory } from '../../engine/places.js';
import type { Bag } from './bag.js';
import { LAYERS, nameInBag, NETWORK, sha256Of } from './bag-format.js';
import { type Installation, type Listed, type Network, networkText, NO_NETWORK } from './bag-network.js';
import type { BagWriter } from './bag-writer.js';

export interface Setup {
  /** With all that the bag already knows: its older items may belong to places that are gone. */
  network: Network;
  /** The GeoJSON of each present layer, by its path in the bag. */
  layers: Map<string, string>;
}

/** These calls are guesses, or need a role. What cannot be read stays as the bag has it. */
export const ifUnavailable: (error: unknown) => undefined = onFailure(
  [
    'not_offered',
    'ambiguous_call',
    'not_allowed',
    'not_found',
    'rejected',
    'server_error',
    'bad_reply',
    'reply_too_big',
  ],
  undefined,
);

export async function readInstallation({ client }: Connection): Promise<Installation> {
  const [own, key] = await Promise.all([
    client.mucuas.default().catch(ifUnavailable),
    client.keys
      .own()
      .catch(onFailure(['login_needed'], undefined))
      .catch(ifUnavailable),
  ]);
  const created = own?.raw.created;
  return {
    mucua: own?.smid,
    created: typeof created === 'string' ? created : undefined,
    key: key?.fingerprint ?? undefined,
  };
}

/** The bag's network, with the places and the installation as they are now. It refuses the bag of another mucua. */
export async function readPlaces(connection: Connection, bag: Bag, isMember: boolean): Promise<Network> {
  const { site } = connection;
  const { isIntact, ...before } = bag.network() ?? { ...NO_NETWORK, isIntact: false };
  const [listed, now] = await Promise.all([directory(connection), readInstallation(connection)]);
  const { mucua, created, key } = before.installation;
  const isSame = before.server === site || (now.mucua !== undefined && now.mucua === mucua);
  if (isIntact && !isSame) throw new Failure('backup_of_another', { path: bag.root, server: before.server });
  return {
    ...before,
    server: site,
    installation: { mucua: now.mucua ?? mucua, created: now.created ?? created, key: now.key ?? key },
    byMember: isMember,
    galaxias: withOlderPlaces(before.galaxias, listed.galaxias),
    mucuas: withOlderPlaces(before.mucuas, listed.mucuas),
  };
}

/** Brings the rest up to date. No file waits for it, so it is read while they are fetched. */
export async function readSetup(connection: Connection, before: Network): Promise<Setup> {
  const { client } = connection;
  const asMember = async <T>(read: () => Promise<T>): Promise<T | undefined> =>
    before.byMember ? read().catch(ifUnavailable) : undefined;
  const { galaxias } = await directory(connection);
  const [rotas, keys, accounts, stored] = await Promise.all([
    asMember(() => readRotas(connection, galaxias, before)),
    asMember(() => client.keys.authorized()),
    asMember(() => client.mocambolas.list()),
    client.layers.list().catch(ifUnavailable),
  ]);
  const layers = stored?.map(layerFile);
  const network: Network = {
    ...before,
    rotas: withLost(before.rotas, rotas),
    keys: withLost(
      before.keys,
      keys?.map(({ line }) => ({ key: line })),
    ),
    accounts: withLost(
      before.accounts,
      accounts?.map(({ username, name, email, raw }) => ({ username, name, email, roles: raw.roles })),
    ),
    layers: withLost(
      before.layers,
      layers?.map(({ name, path }) => ({ name, path })),
    ),
  };
  return { network, layers: new Map(layers?.map(({ path, text }) => [path, text])) };
}

async function readRotas(
  { client }: Connection,
  galaxias: Galaxia[],
  before: Network,
): Promise<Network['rotas']> {
  const rotasOf = async ({ smid: galaxia, default_mucua }: Galaxia): Promise<Network['rotas']> => {
    const place = { galaxia_smid: galaxia, mucua_smid: before.installation.mucua ?? default_mucua ?? '' };
    const listed = await client.rotas.list(place).catch(ifUnavailable);
    if (!listed) return before.rotas.filter((rota) => rota.galaxia === galaxia && !rota.lost_at);
    return listed.map(({ name, uri }) => ({ galaxia, name: withoutSecret(name), uri: withoutSecret(uri) }));
  };
  return (await Promise.all(galaxias.map(rotasOf))).flat();
}

/** A web address may carry a password, or a token in the user's place. SSH needs its user. */
function withoutSecret(uri: string): string {
  return uri.replace(/^(https?:\/\/)[^/]*@/i, '$1').replace(/^([\w+]+:\/\/[^/:@]*):[^/]*@/, '$1@');
}

/** An edited layer gets another name, so the earlier one stays. */
function layerFile({ name, data }: StoredLayer): { name: string; path: string; text: string } {
  const text = typeof data === 'string' ? data : `${JSON.stringify(data)}\n`;
  return { name, text, path: `${LAYERS}/${nameInBag(name, 'layer')}_${sha256Of(text).slice(0, 8)}.geojson` };
}

/** A sync moves a galaxia's `last_update`, which alone must not change the bag. */
function withOlderPlaces<Place extends Named>(old: Place[], now: Place[]): Place[] {
  const places = new Map(old.map((place) => [place.smid, place]));
  const textOf = (place?: Place): string => JSON.stringify({ ...place?.raw, last_update: undefined });
  for (const place of now)
    if (textOf(place) !== textOf(places.get(place.smid))) places.set(place.smid, place);
  return [...places.values()];
}

function withLost<Entry extends object>(old: Listed<Entry>[], now: Entry[] | undefined): Listed<Entry>[] {
  if (!now) return old;
  const keyOf = (entry: Entry): string => JSON.stringify({ ...entry, lost_at: undefined });
  const lost_at = new Date().toISOString();
  const entries = new Map(
    old.map((entry) => [keyOf(entry), { ...entry, lost_at: entry.lost_at ?? lost_at } as Listed<Entry>]),
  );
  for (const entry of now) entries.set(keyOf(entry), entry);
  return [...entries.values()];
}

/** Puts what has changed, or is damaged, in the pending change. */
export async function stageSetup(
  writer: BagWriter,
  { network, layers }: Setup,
  prunes: boolean,
): Promise<void> {
  const { bag } = writer;
  const kept = <Entry>(entries: Listed<Entry>[]): Listed<Entry>[] =>
    entries.filter(({ lost_at }) => !(prunes && lost_at));
  const text = networkText({
    ...network,
    rotas: kept(network.rotas),
    keys: kept(network.keys),
    accounts: kept(network.accounts),
    layers: kept(network.layers),
  });
  for (const { path, lost_at } of network.layers)
    if (prunes && lost_at && path.startsWith(LAYERS)) writer.remove(path);
  for (const [path, content] of [...layers, [NETWORK, text] as const]) {
    const sha256 = sha256Of(content);
    if (bag.manifest.get(path) !== sha256 || (await bag.damageOf(path, sha256)))
      writer.putText(path, [content]);
  }
}
