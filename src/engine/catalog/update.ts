import { Failure, isFailure } from '../../domain/failure.js';
import type { Place, Saber, SaberId, SaberKind } from '../../domain/saber.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import { CatalogWriter, type StoredHeader, storedHeader } from '../../store/catalog-file.js';
import { isIntact, lineOf, summaryIn } from '../../store/catalog-row.js';
import { withLock } from '../../store/lock.js';
import { type Connection, forTransfer, reportProgress, withScope } from '../connection.js';
import { directoryWithNames } from '../places.js';
import { readUnlisted } from '../unlisted.js';
import { Catalog, memberOf, SABER_KINDS } from './catalog.js';
import { readChangedItems } from './partial-update.js';
import { recordSeenChanges } from './seen.js';
import { fetchCatalogTexts } from './texts.js';

/** Up to this many items, reading them all costs little more than finding what changed. */
export const SHORT_LISTING = 3 * LISTING_PAGE_SIZE;
/** The screens update the catalogue in the background, and their keys must not wait. */
const ROWS_BETWEEN_YIELDS = 1000;

export interface UpdateOptions {
  /** Both unless given. */
  kinds?: readonly SaberKind[];
  /** Read everything again, which also finds what was edited elsewhere. */
  full?: boolean;
  /** Fail if the copy cannot be saved. Otherwise it then stays in memory, for this connection. */
  mustSave?: boolean;
  /** Gets each page of a whole pass as it arrives, and holds up the next. What it throws ends the update. */
  onPage?(items: Saber[]): Promise<unknown>;
}

export interface UpdateResult extends UpdateCounts {
  /** False when the listing changed while it was read: what is not in the catalogue may still be on the mucua. */
  isComplete: boolean;
}

export interface KindUpdate extends UpdateResult {
  kind: SaberKind;
  pass: 'full' | 'incremental';
}

/** The totals, and the counts for each kind. */
export interface CatalogUpdate extends UpdateResult {
  kinds: KindUpdate[];
}

/** An update that someone asked for, with the artigos' texts. It fails as `locked` while another runs. */
export function updateCatalogWithLock(
  connection: Connection,
  options?: UpdateOptions,
): Promise<CatalogUpdate> {
  return withLock(connection.folders.state, 'catalog', async () => {
    const update = await updateCatalog(connection, { ...options, mustSave: true });
    await fetchCatalogTexts(connection);
    return update;
  });
}

/** Brings the offline catalogue up to date. If it fails or is interrupted, the old catalogue stays as it was. */
export async function updateCatalog(
  connection: Connection,
  options: UpdateOptions = {},
): Promise<CatalogUpdate> {
  // A member whose session ends midway must not go on listing as a visitor.
  const sameMember = withScope(connection, {
    asMember: memberOf(connection) !== null || connection.client.api.scope.asMember,
  });
  const kinds: KindUpdate[] = [];
  for (const kind of options.kinds ?? SABER_KINDS) kinds.push(await updateKind(sameMember, kind, options));
  const total = (name: keyof UpdateCounts): number => kinds.reduce((sum, each) => sum + each[name], 0);
  return {
    isComplete: kinds.every(({ isComplete }) => isComplete),
    count: total('count'),
    added: total('added'),
    changed: total('changed'),
    removed: total('removed'),
    kinds,
  };
}

async function updateKind(
  connection: Connection,
  kind: SaberKind,
  options: UpdateOptions,
): Promise<KindUpdate> {
  const { folders } = connection;
  const member = memberOf(connection);
  const copiedAt = new Date().toISOString();
  const started = performance.now();
  const onProgress = (done: number, total: number): void => {
    const secondsEach = (performance.now() - started) / 1000 / done;
    const secondsLeft = done >= LISTING_PAGE_SIZE ? secondsEach * (total - done) : undefined;
    reportProgress(connection, { step: `listing_${kind}`, done, total, secondsLeft });
  };
  const builder = new CatalogBuilder(new CatalogWriter(folders, kind, { orInMemory: !options.mustSave }));
  const onPage = async (items: Saber[]): Promise<void> => {
    for (const item of items) builder.put(item);
    await options.onPage?.(items);
  };
  let old: Catalog | undefined;
  try {
    old = Catalog.open(folders, kind, member);
    const base = await builder.startFrom(old);
    const changed =
      base && canBuildOn(base.header, member) && !options.full
        ? await readChangedItems(connection, base, builder.notSeenYet, onProgress)
        : undefined;

    for (const item of changed?.values() ?? []) if (item) builder.put(item);
    const isComplete = changed !== undefined || (await readEverything(connection, kind, onPage, onProgress));
    if (isComplete && member !== null && !connection.client.api.link.listsPrivate) {
      const isLeftOut = (smid: string): boolean => (changed ? changed.get(smid) === null : true);
      const items = await readLeftOut(connection, kind, builder, base, isLeftOut);
      if (changed) for (const item of items) builder.put(item);
      else if (items.length > 0) await onPage(items);
    }
    for (const [smid, item] of changed ?? []) if (!item) builder.drop(smid);
    // Only a complete listing proves that an item which was not seen is gone.
    if (base && (changed || !isComplete)) await builder.copyRestOf(base);

    if (!hasNewerCatalog(connection, kind, copiedAt)) {
      const fullPassAt = changed && base ? base.header.fullPassAt : copiedAt;
      builder.writer.commit({ member, copiedAt, fullPassAt, isComplete });
      if (builder.writer.isOnDisk) old?.log.removeIfRead();
      const { added, changed: edited, removed } = builder.counts();
      if (base && builder.writer.isOnDisk && added + edited + removed > 0)
        await recordSeenChanges(connection, kind, base);
    }
    await directoryWithNames(connection, ...builder.places.values());
    return { kind, pass: changed ? 'incremental' : 'full', isComplete, ...builder.counts() };
  } finally {
    builder.writer.close();
    old?.close();
  }
}

/** Another user's catalogue gives the public items, and binary search finds the rest. A short one is read again. */
function canBuildOn(header: StoredHeader, member: string | null): boolean {
  return header.isComplete && (header.member === member || header.count > SHORT_LISTING);
}

async function readEverything(
  connection: Connection,
  kind: SaberKind,
  onPage: (items: Saber[]) => Promise<void>,
  onProgress: (done: number, total: number) => void,
): Promise<boolean> {
  // A mucua that is down from the start fails soon; once the listing has begun, bbx waits longer.
  const pages = listAll(connection.client, { kind }, forTransfer(connection).client);
  for (let done = 0; ;) {
    const step = await pages.next();
    if (step.done) return step.value.isComplete;
    await onPage(step.value.items);
    done += step.value.items.length;
    onProgress(done, Math.max(done, step.value.item_count));
  }
}

/** A mucua that has listed no private item may be one that never does. What it left out is then read by its id. */
async function readLeftOut(
  connection: Connection,
  kind: SaberKind,
  { notSeenYet, seen }: CatalogBuilder,
  old: Catalog | undefined,
  isLeftOut: (smid: string) => boolean,
): Promise<Saber[]> {
  const leftOut = new Set([...notSeenYet.keys()].filter(isLeftOut));
  const expected: SaberId[] = [];
  for (const { summary } of old && leftOut.size > 0 ? old.rows() : []) {
    const { galaxia_smid, mucua_smid, smid } = summary;
    if (leftOut.has(smid)) expected.push({ kind, galaxia_smid, mucua_smid, smid });
  }
  const isListed = (smid: string): boolean => !leftOut.has(smid) && (notSeenYet.has(smid) || seen.has(smid));
  return (await readUnlisted(connection, { kinds: [kind], isListed, expected })).items;
}

/** Another run began later and has finished: its catalogue is newer. */
function hasNewerCatalog(connection: Connection, kind: SaberKind, copiedAt: string): boolean {
  const onDisk = storedHeader(connection.folders, kind);
  if (!onDisk?.isComplete || onDisk.member !== memberOf(connection)) return false;
  return onDisk.copiedAt > copiedAt && onDisk.copiedAt <= new Date().toISOString();
}

export interface UpdateCounts {
  count: number;
  added: number;
  changed: number;
  removed: number;
}

/** The catalogue being written, and how it differs from the old one. */
class CatalogBuilder {
  /** The digests of the old records that this update has not seen yet, by smid. */
  readonly notSeenYet = new Map<string, number>();
  readonly seen = new Set<string>();
  readonly places = new Map<string, Place>();
  readonly #counts = { count: 0, added: 0, changed: 0, removed: 0 };

  constructor(readonly writer: CatalogWriter) {}

  /** Gives `old` back unless it is damaged. */
  async startFrom(old: Catalog | undefined): Promise<Catalog | undefined> {
    try {
      for (const { summary, line } of old?.rows() ?? []) {
        if (!isIntact(line, summary)) throw new Failure('catalog_damaged', {});
        this.notSeenYet.set(summary.smid, summary.sum);
        if (this.notSeenYet.size % ROWS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
      }
      return old;
    } catch (error) {
      if (!isFailure(error, 'catalog_damaged')) throw error;
      this.notSeenYet.clear();
      return undefined;
    }
  }

  put(item: Saber): void {
    const { smid, galaxia_smid, mucua_smid } = item;
    const line = lineOf(item);
    this.seen.add(smid);
    const digest = this.notSeenYet.get(smid);
    if (digest === undefined) this.#counts.added++;
    else if (digest !== summaryIn(line).sum) this.#counts.changed++;
    this.places.set(`${galaxia_smid}/${mucua_smid}`, { galaxia_smid, mucua_smid });
    this.#write(smid, line);
  }

  drop(smid: string): void {
    if (this.notSeenYet.delete(smid)) this.#counts.removed++;
  }

  async copyRestOf(old: Catalog): Promise<void> {
    for (const { summary, line } of old.rows()) {
      if (!this.notSeenYet.has(summary.smid)) continue;
      this.#write(summary.smid, line);
      if (this.#counts.count % ROWS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
    }
  }

  counts(): UpdateCounts {
    return { ...this.#counts, removed: this.#counts.removed + this.notSeenYet.size };
  }

  #write(smid: string, line: Buffer): void {
    this.notSeenYet.delete(smid);
    this.writer.add(line);
    this.#counts.count++;
  }
}
