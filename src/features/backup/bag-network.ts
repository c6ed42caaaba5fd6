/** `data/mucua.json`: the mucua that a bag was made from, and how it was set up. It holds no secret. */
import type { Directory } from '../../domain/directory.js';
import { isList, isObject, type JsonObject, textOf } from '../../domain/json.js';
import { decodeGalaxia, decodeMucua, listOf } from '../../sdk/decode.js';
import { BACKUP_VERSION, jsonText } from './bag-format.js';

/** What a new installation of Baobáxia does not share with the one before. Any part may be unknown. */
export interface Installation {
  /** The mucua's own smid, which stays the same when its address changes. */
  mucua?: string;
  created?: string;
  /** The fingerprint of its key. */
  key?: string;
}

/** An entry that the mucua no longer has stays, with the time when a run found it gone. */
export type Listed<Entry> = Entry & { lost_at?: string };

export interface Network extends Directory {
  server: string;
  installation: Installation;
  /** Whether any run had a login. Version 1 did not say. */
  byMember?: boolean;
  /** `galaxia` is a smid. */
  rotas: Listed<{ galaxia: string; name: string; uri: string }>[];
  keys: Listed<{ key: string }>[];
  accounts: Listed<{ username: string; name: string | null; email: string | null; roles?: unknown }>[];
  /** `path` is its GeoJSON in the bag. */
  layers: Listed<{ name: string; path: string }>[];
}

export const NO_NETWORK: Network = {
  server: '',
  installation: {},
  galaxias: [],
  mucuas: [],
  rotas: [],
  keys: [],
  accounts: [],
  layers: [],
};

export function networkText(network: Network): string {
  const { server, installation, byMember, galaxias, mucuas, rotas, keys, accounts, layers } = network;
  return jsonText({
    format: 'bbx-backup',
    version: BACKUP_VERSION,
    server,
    mucua: installation.mucua,
    mucua_created: installation.created,
    mucua_key: installation.key,
    by_member: byMember,
    galaxias: galaxias.map(({ raw }) => raw),
    mucuas: mucuas.map(({ raw }) => raw),
    rotas,
    keys,
    accounts,
    layers,
  });
}

export function readNetwork(json: unknown): Network | undefined {
  if (!isObject(json) || json.format !== 'bbx-backup') return undefined;
  const entries = <Entry>(list: unknown, ...texts: (keyof Entry & string)[]): Entry[] => {
    const isWhole = (entry: JsonObject): boolean => texts.every((name) => typeof entry[name] === 'string');
    return (isList(list) ? list : []).filter((entry) => isObject(entry) && isWhole(entry)) as Entry[];
  };
  const mucuas = listOf(decodeMucua)(json.mucuas) ?? [];
  // Version 1 has it only among the mucuas.
  const created =
    json.version === 1 ? mucuas.find(({ smid }) => smid === json.mucua)?.raw.created : json.mucua_created;
  return {
    server: textOf(json.server) ?? '',
    installation: { mucua: textOf(json.mucua), created: textOf(created), key: textOf(json.mucua_key) },
    byMember: typeof json.by_member === 'boolean' ? json.by_member : undefined,
    galaxias: listOf(decodeGalaxia)(json.galaxias) ?? [],
    mucuas,
    rotas: entries<Network['rotas'][0]>(json.rotas, 'galaxia', 'name', 'uri'),
    keys: entries<Network['keys'][0]>(json.keys, 'key'),
    accounts: entries<Network['accounts'][0]>(json.accounts, 'username'),
    layers: entries<Network['layers'][0]>(json.layers, 'name', 'path'),
  };
}
