import { Failure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { SaberKind } from '../../domain/saber.js';
import { catalogRecords, catalogStatus } from '../../engine/catalog/catalog.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, withListener } from '../../engine/connection.js';
import { StoredFiles } from '../../engine/send/stored-files.js';
import { LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { type DamagedJournal, type Journal, journalsStamp, readOpenJournals } from '../../store/journal.js';
import { SentBefore } from '../../store/journal-sent.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { mayBeArtigo } from './describe.js';
import type { Sendable } from './entry.js';
import { lockOf } from './imports.js';

const VALID_MS = 5 * 60_000;
/** A whole listing is read when it costs no more than this, or than a tenth of the upload. */
const CHEAP_PAGES = 3;
const SHARE_OF_UPLOAD = 0.1;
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
  stamp: string;
  at: number;
}

export interface SurveyOptions {
  cache?: DigestCache;
  /** Called after the first page of a long listing. */
  onLongListing?: (cost: ListingCost) => void;
}

export async function takeSurvey(
  connection: Connection,
  request: ImportRequest,
  entries: Sendable[],
  { cache = new DigestCache(connection.folders.cache), onLongListing }: SurveyOptions,
): Promise<Survey> {
  const at = Date.now();
  const stamp = journalsStamp(connection.folders);
  const { journals, damaged, unproven, sent } = readOpenJournals(connection.folders);

  const stored = new StoredFiles(connection, new Checksums(connection, cache));
  for (const item of unproven) stored.useJournal(item);
  for (const { state } of journals) state.items.forEach((item) => stored.useJournal(item));

  const status = catalogStatus(connection);
  const bytes = entries.reduce((sum, { origin }) => sum + origin.size, 0);
  const affordable = Math.max(
    LISTING_PAGE_SIZE * Math.max(CHEAP_PAGES, entries.length * SHARE_OF_UPLOAD),
    (bytes * SHARE_OF_UPLOAD) / BYTES_PER_RECORD,
  );
  const list = async (kind: SaberKind): Promise<void> => {
    const update = await updateCatalog(announcingLongListing(connection, onLongListing), {
      kinds: [kind],
      full: (status[kind]?.count ?? 0) <= affordable,
    });
    if (!update.isComplete) throw new Failure('listing_unsteady', {});
    const isFresh = update.kinds.every(({ pass }) => pass === 'full');
    for await (const saber of catalogRecords(connection, kind)) stored.remember(saber, isFresh);
  };
  if (!request.isQuick) await Promise.all(kindsOf(entries, request).map(list));
  const own = journals.filter(({ state }) => lockOf(state.request) === lockOf(request));
  // No title leads to an item that somebody has renamed. Checked files are found through `sentBefore`.
  for (const { label, files } of request.isQuick
    ? own.flatMap(({ state }) => [...state.items.values()])
    : []) {
    if (files.some(({ hash_sum }) => hash_sum === undefined)) await stored.refresh(label);
  }
  return { stored, journals: own, damaged, cache, sentBefore: new SentBefore(sent), stamp, at };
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
  if (request.asArtigos) return ['artigo'];
  return entries.some((entry) => mayBeArtigo(entry, request)) ? ['midia', 'artigo'] : ['midia'];
}
