/** Absent from a list is not gone: some mucuas list no private item, even to a member. */
import type { Saber, SaberId, SaberKind } from '../domain/saber.js';
import type { SaberNews } from '../sdk/api.js';
import type { MucuaFolders } from '../store/folders.js';
import { FORMATS } from '../store/formats.js';
import { SharedLog } from '../store/shared-log.js';
import { readsAtOnce, runBatch } from './batch.js';
import type { Connection } from './connection.js';
import { asMember, readIfExists } from './items.js';

export interface UnlistedRequest {
  /** Both unless given. */
  kinds?: readonly SaberKind[];
  isListed(smid: string): boolean;
  /** Items that the caller knew of. */
  expected?: SaberId[];
}

export interface Unlisted {
  /** They exist, although the listing left them out. */
  items: Saber[];
  /** Of the expected items, those that the mucua itself says are not there. */
  gone: SaberId[];
  /** The mucua lists no private item, so there may be others that this computer never saw. */
  hidesPrivate: boolean;
}

/**
 * After a whole listing: reads each item that it left out, among those expected and the private ones that this
 * computer has read or written. To a visitor, a private item is gone.
 */
export async function readUnlisted(
  given: Connection,
  { kinds, isListed, expected = [] }: UnlistedRequest,
): Promise<Unlisted> {
  const isMember = given.session.username !== undefined;
  const connection = isMember ? asMember(given) : given;
  const { listsPrivate } = connection.client.api.link;
  const known = isMember && !listsPrivate ? knownPrivateItems(connection.folders) : [];
  const wanted = [...known, ...expected].filter(
    ({ kind, smid }) => !isListed(smid) && (kinds?.includes(kind) ?? true),
  );
  const ids = [...new Map(wanted.map((id) => [id.smid, id])).values()];
  const read = await runBatch(connection, ids, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    work: (id) => readIfExists(connection, id),
  });
  const items = read.filter((item) => item !== undefined);
  const absent = new Set(ids.filter((_, at) => !read[at]).map(({ smid }) => smid));
  const log = privateItemsLog(connection.folders);
  if (isMember) for (const smid of absent) log.set(smid, undefined);
  // A pass of the catalogue may have found them first, and then they count as listed.
  const { memory } = connection;
  memory.hidesPrivate ||= !listsPrivate && items.some(({ is_public }) => !is_public);
  return {
    items,
    gone: expected.filter(({ smid }) => absent.has(smid)),
    hidesPrivate: memory.hidesPrivate,
  };
}

export function knownPrivateItems(folders: MucuaFolders): SaberId[] {
  return privateItemsLog(folders).values();
}

/** Listens to the SDK, and remembers where each private item is. It keeps no title. */
export function privateItemsRecorder(folders: MucuaFolders): (news: SaberNews) => void {
  const log = privateItemsLog(folders);
  return ({ event, id, item }) => {
    const { kind, galaxia_smid, mucua_smid, smid } = item ?? id;
    if (item?.is_public === false) log.set(smid, { kind, galaxia_smid, mucua_smid, smid });
    else if (item || event === 'deleted') log.set(smid, undefined);
  };
}

function privateItemsLog(folders: MucuaFolders): SharedLog<SaberId> {
  return new SharedLog(FORMATS.privateItems, folders);
}
