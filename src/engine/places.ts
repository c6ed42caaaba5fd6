import { type Directory, findNamed, type Galaxia, type Mucua } from '../domain/directory.js';
import { Failure, isFailure, onFailure } from '../domain/failure.js';
import type { Place } from '../domain/saber.js';
import type { Connection } from './connection.js';

/** A galaxia and a mucua as someone typed them: by name, slug or smid. */
export interface PlaceNames {
  galaxia?: string;
  mucua?: string;
}

export interface Destination extends Place {
  galaxia: Galaxia;
  mucua: Mucua;
}

/** The galaxias and mucuas, fetched once in a run. Call `forgetDirectory` after changing a galaxia or a mucua. */
export function directory(connection: Connection): Promise<Directory> {
  const { client, memory, learned } = connection;
  memory.directory ??= Promise.all([client.galaxias.list(), client.mucuas.list()]).then(
    ([galaxias, mucuas]) => {
      learned.merge({ directory: { galaxias, mucuas } });
      return { galaxias, mucuas };
    },
    (error: unknown) => {
      forgetDirectory(connection);
      throw error;
    },
  );
  return memory.directory;
}

export function forgetDirectory({ memory }: Connection): void {
  memory.directory = undefined;
}

/** What was listed last time, without a request. */
export function knownDirectory({ learned }: Connection): Directory {
  return learned.read()?.directory ?? { galaxias: [], mucuas: [] };
}

/** A directory with the names of `places`. It asks only if the known one lacks them, and a failed request is ignored. */
export async function directoryWithNames(connection: Connection, ...places: Place[]): Promise<Directory> {
  const known = knownDirectory(connection);
  const isNamed = (place: Place): boolean =>
    known.galaxias.some(({ smid }) => smid === place.galaxia_smid) &&
    known.mucuas.some(({ smid }) => smid === place.mucua_smid);
  if (places.every(isNamed) || connection.choices.offline) return known;
  return directory(connection).catch((error: unknown) => {
    if (isFailure(error) && error.kind !== 'interrupted') return known;
    throw error;
  });
}

export function galaxiaIn({ galaxias }: Directory, value: string): Galaxia {
  const galaxia = findNamed(galaxias, value);
  if (!galaxia) throw new Failure('unknown_galaxia', { value });
  return galaxia;
}

export function mucuaIn({ mucuas }: Directory, value: string): Mucua {
  const mucua = findNamed(mucuas, value);
  if (!mucua) throw new Failure('unknown_mucua', { value });
  return mucua;
}

/** The smids for a search filter. Only what was named filters: saved defaults do not. */
export async function placeFilter(
  connection: Connection,
  { galaxia, mucua }: PlaceNames,
): Promise<Partial<Place>> {
  const resolve = (listed: Directory): Partial<Place> => ({
    galaxia_smid: galaxia ? galaxiaIn(listed, galaxia).smid : undefined,
    mucua_smid: mucua ? mucuaIn(listed, mucua).smid : undefined,
  });
  try {
    return resolve(knownDirectory(connection));
  } catch (error) {
    if (connection.choices.offline) throw error;
    return resolve(await directory(connection));
  }
}

/** Where writes go: `names`, else the flags, the variables, the saved choice, and last the mucua's default. */
export async function destination(connection: Connection, names: PlaceNames = {}): Promise<Destination> {
  const { choices, host, target, client } = connection;
  const variables = { galaxia: host.env.BBX_GALAXIA, mucua: host.env.BBX_MUCUA };
  const layers: PlaceNames[] = [names, choices, variables, target.profile];
  const galaxiaLayer = layers.findIndex((layer) => layer.galaxia);
  const galaxiaName = layers[galaxiaLayer]?.galaxia;
  // A galaxia alone means its own default mucua, not one that a later layer chose for another galaxia.
  const mucuaName = layers
    .slice(0, galaxiaLayer < 0 ? undefined : galaxiaLayer + 1)
    .find((layer) => layer.mucua)?.mucua;

  const absent = onFailure(['not_offered'], undefined);
  const [listed, ownGalaxia, ownMucua] = await Promise.all([
    directory(connection),
    galaxiaName ? undefined : client.galaxias.default().catch(absent),
    galaxiaName || mucuaName ? undefined : client.mucuas.default().catch(absent),
  ]);
  const onlyGalaxia = listed.galaxias.length === 1 ? listed.galaxias[0] : undefined;
  const galaxia = galaxiaName ? galaxiaIn(listed, galaxiaName) : (ownGalaxia ?? onlyGalaxia);
  if (!galaxia) throw new Failure('needs_flag', { flag: '--galaxia' });
  const wanted = mucuaName ?? galaxia.default_mucua;
  const mucua = ownMucua ?? (wanted ? mucuaIn(listed, wanted) : await client.mucuas.default());
  return { galaxia, mucua, galaxia_smid: galaxia.smid, mucua_smid: mucua.smid };
}
