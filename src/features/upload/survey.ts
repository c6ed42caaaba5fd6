import { Failure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { SaberKind } from '../../domain/saber.js';
import { catalogRecords } from '../../engine/catalog/catalog.js';
import { foldersOfOthers } from '../../engine/catalog/own-work.js';
import { updateThoroughly } from '../../engine/catalog/thorough.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, withListener } from '../../engine/connection.js';
import { PrivateBytes } from '../../engine/gate/holders.js';
import { StoredFiles } from '../../engine/send/stored-files.js';
import type { MucuaFolders } from '../../store/folders.js';
import { type DamagedJournal, type Journal, journalsStamp, readOpenJournals } from '../../store/journal.js';
import { type PackedFile, SentBefore, type SentRecord, unpacked } from '../../store/journal-sent.js';
import { privateSmids } from '../../store/seen-changes.js';
import { recoveryFile } from '../../store/small-files.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { WithdrawnWords } from '../../store/withdrawn.js';
import { listChanges } from '../history/changes.js';
import { knownVisibility, pastWrites } from '../history/list.js';
import { mayBeArtigo } from './describe.js';
import type { Sendable } from './entry.js';
import { lockOf } from './imports.js';
import { LostFiles } from './lost.js';

const VALID_MS = 5 * 60_000;
const BYTES_PER_RECORD = 1000;
/** A listing of more items than this is announced. */
const LONG_LISTING = 2000;

/** What it will take to read the archive's listing, as a rule at most. */
export interface ListingCost {
  items: number;
  bytes: number;
}

/** The mucua and the journals, as of one moment. */
export interface Survey {
  stored: StoredFiles;
  /** The open ones that this request's lock guards. */
  journals: Journal[];
  damaged: DamagedJournal[];
  cache: DigestCache;
  sentBefore: SentBefore;
  /** Whether an item was public when this computer last changed that, or deleted it. */
  wasLeftPublic(smid: string): boolean | undefined;
  /** Whether a lost disk took the latest of these sends, if any, so that nobody deleted it. */
  wentWithDisk(sends: SentRecord[]): boolean;
  lost: LostFiles;
  privateBytes: PrivateBytes;
  withdrawnWords: WithdrawnWords;
  /** The listing is good enough to send something new: a partial one misses a file that joined an old item. */
  isWhole: boolean;
  stamp: string;
  at: number;
}

export interface SurveyOptions {
  cache?: DigestCache;
  /** Something new is about to be sent. */
  mustBeWhole?: boolean;
  /** Called after the first page of a long listing. */
  onLongListing?: (cost: ListingCost) => void;
}

export async function takeSurvey(
  connection: Connection,
  request: ImportRequest,
  entries: Sendable[],
  { cache = new DigestCache(connection.folders.cache), onLongListing, mustBeWhole = false }: SurveyOptions,
): Promise<Survey> {
  const at = Date.now();
  const stamp = journalsStamp(connection.folders);
  const { journals, damaged, unproven, sent } = readOpenJournals(connection.folders);

  const stored = new StoredFiles(connection, new Checksums(connection, cache));
  for (const item of unproven) stored.useJournal(item);
  for (const { state } of journals) state.items.forEach((item) => stored.useJournal(item));

  const privateBytes = request.isQuick ? PrivateBytes.known(connection) : new PrivateBytes(connection);
  const listing = announcingLongListing(connection, onLongListing);
  let isWhole = true;
  const list = async (kind: SaberKind): Promise<void> => {
    const update = await updateThoroughly(listing, kind, { mustBeWhole });
    if (!update.isComplete) throw new Failure('listing_unsteady', {});
    isWhole &&= update.isWhole;
    for await (const saber of catalogRecords(connection, kind)) {
      stored.remember(saber, update.isFresh);
      privateBytes.add(saber);
    }
  };
  if (!request.isQuick) await Promise.all(kindsOf(entries, request).map(list));
  const own = journals.filter(({ state }) => lockOf(state.request) === lockOf(request));
  // No title leads to an item that somebody has renamed. Checked files are found through `sentBefore`.
  for (const { label, files } of request.isQuick
    ? own.flatMap(({ state }) => [...state.items.values()])
    : []) {
    if (files.some(({ hash_sum }) => hash_sum === undefined)) await stored.refresh(label);
  }
  const others = await foldersOfOthers(connection);
  for (const file of deletedThroughOthers(connection, others)) sent.push(file);
  let visibility: Map<string, boolean> | undefined;
  let seenPrivate: Set<string> | undefined;
  const lostItems = new Set(recoveryFile(connection.folders).read()?.lostItems);
  return {
    stored,
    journals: own,
    damaged,
    cache,
    sentBefore: new SentBefore(sent),
    wasLeftPublic(smid) {
      // It goes again unasked, so a hiding by others counts too.
      if (lostItems.has(smid) && (seenPrivate ??= privateSmids(connection.folders)).has(smid)) return false;
      return (visibility ??= knownVisibility(connection.folders, ...others)).get(smid);
    },
    wentWithDisk: (sends) => sends.every(({ item, at }) => at !== sends[0]?.at || lostItems.has(item.smid)),
    lost: new LostFiles(connection.folders),
    privateBytes,
    withdrawnWords: new WithdrawnWords(connection.folders),
    isWhole,
    stamp,
    at,
  };
}

/** What went up through another profile, and is known to be deleted. Any other item of theirs may just not have synced yet. */
function deletedThroughOthers(connection: Connection, others: MucuaFolders[]): PackedFile[] {
  const sent = others.flatMap((folders) => readOpenJournals(folders).sent);
  if (sent.length === 0) return [];
  const deleted = new Set(
    listChanges(connection, null).flatMap(({ kind, item }) => (kind === 'deleted' ? item.smid : [])),
  );
  for (const { change, result } of pastWrites([connection.folders, ...others]))
    if (change.is === 'deleted' && result === 'done') deleted.add(change.item.smid);
  return deleted.size > 0 ? sent.filter((file) => deleted.has(unpacked(file).item.smid)) : [];
}

/** A listing's first page tells how long it will be, so asking beforehand would only cost every upload a request. */
function announcingLongListing(
  connection: Connection,
  onLongListing?: (cost: ListingCost) => void,
): Connection {
  let isAnnounced = false;
  return withListener(connection, (event) => {
    const items = event.is === 'progress' ? (event.total ?? 0) : 0;
    if (!isAnnounced && items > LONG_LISTING) onLongListing?.({ items, bytes: items * BYTES_PER_RECORD });
    isAnnounced ||= items > LONG_LISTING;
    connection.onEvent(event);
  });
}

/** False once another import has run, or while a plan waited long for a yes. */
export function isCurrent({ stamp, at }: Survey, connection: Connection): boolean {
  return Math.abs(Date.now() - at) < VALID_MS && stamp === journalsStamp(connection.folders);
}

function kindsOf(entries: Sendable[], request: ImportRequest): SaberKind[] {
  if (entries.length === 0) return [];
  if (request.asArtigos && !entries.some(({ part }) => part)) return ['artigo'];
  // A file that is private in an artigo must not become a public midia.
  const needsBlog =
    request.fields.is_public !== false || entries.some((entry) => mayBeArtigo(entry, request));
  return needsBlog ? ['midia', 'artigo'] : ['midia'];
}
