import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { decodeSaber } from '../../sdk/decode.js';
import { CatalogReader, type CatalogChange, ChangeLog, type StoredHeader } from '../../store/catalog-file.js';
import { formIn, lineOf, recordIn, type RowSummary, summaryIn } from '../../store/catalog-row.js';
import type { MucuaFolders } from '../../store/folders.js';
import type { Connection } from '../connection.js';

export const SABER_KINDS: readonly SaberKind[] = ['midia', 'artigo'];

/** All that a search needs of one item, short of its record. */
export interface CatalogEntry {
  summary: RowSummary;
  /** Its fields, as `searchForm` gives them. */
  form: string;
  /** Where `Catalog.itemAt` finds it again: in the file, or by smid among the newer records. */
  position: number | string;
  length: number;
}

export interface CatalogRow {
  summary: RowSummary;
  /** Its bytes last only until the next row is asked for. */
  line: Buffer;
}

/** The entries that `Catalog.holdInMemory` has read, and of which file. */
const held = new WeakMap<MucuaFolders, Map<SaberKind, { stamp: string; entries: CatalogEntry[] }>>();

/** Who is asking: a username, or `null` for a visitor. */
export function memberOf({ session }: Pick<Connection, 'session'>): string | null {
  return session.username ?? null;
}

/** The catalogue of the archive or the blog as one person may see it, with bbx's own later changes on top. */
export class Catalog {
  readonly header: StoredHeader;
  readonly log: ChangeLog;
  readonly changes: Map<string, CatalogChange>;
  /** Made with the present login, or without one for a visitor. Otherwise only its public items are shown. */
  readonly isOwn: boolean;
  readonly #changed = new Map<string, Buffer>();
  readonly #newer = new Map<string, Buffer>();

  private constructor(
    private readonly reader: CatalogReader,
    private readonly folders: MucuaFolders,
    readonly kind: SaberKind,
    private readonly member: string | null,
  ) {
    this.header = reader.header;
    this.isOwn = reader.header.member === member;
    this.log = new ChangeLog(folders, kind);
    this.changes = reader.isOnDisk ? this.log.read() : new Map<string, CatalogChange>();
    for (const change of this.changes.values()) {
      const item = decodeSaber(kind, change.record, change);
      if (item) this.#changed.set(item.smid, lineOf(item));
    }
  }

  /** Close it when done. */
  static open(folders: MucuaFolders, kind: SaberKind, member: string | null): Catalog | undefined {
    const reader = CatalogReader.open(folders, kind);
    return reader && new Catalog(reader, folders, kind, member);
  }

  /** Makes `entries` give records that the mucua has just sent, in the place of the stored ones. */
  overlay(items: Saber[]): void {
    for (const item of items) this.#newer.set(item.smid, lineOf(item));
  }

  *rows(): Generator<CatalogRow> {
    for (const line of this.#changed.values()) {
      const summary = summaryIn(line);
      if (this.#showsChanged(summary)) yield { summary, line };
    }
    for (const [stored] of this.reader.lines()) {
      const line = this.#upgraded(stored);
      const summary = parseOrFail(summaryIn, line);
      if (this.#showsStored(summary)) yield { summary, line };
    }
  }

  *itemsAmong(smids: Pick<Set<string>, 'has'>): Generator<Saber> {
    for (const { summary, line } of this.rows()) if (smids.has(summary.smid)) yield this.itemIn(line);
  }

  /** `accepts` is given each form, and spares the parsing of the other rows. */
  *entries(accepts?: (form: string) => boolean): Generator<CatalogEntry> {
    const newer = new Map(Array.from(this.#newer, ([smid, line]) => [smid, entryOf(smid, line)]));
    const inMemory = this.#held();
    // A newer record takes the old one's turn, so that ties keep their order from page to page.
    const latest = (entry: CatalogEntry): CatalogEntry | undefined => {
      const fresh = newer.get(entry.summary.smid);
      if (!fresh) return entry;
      newer.delete(entry.summary.smid);
      return accepts?.(fresh.form) === false ? undefined : fresh;
    };
    for (const [smid, line] of this.#changed) {
      const entry = latest(entryOf(smid, line));
      if (entry && this.#showsChanged(entry.summary) && accepts?.(entry.form) !== false) yield entry;
    }
    for (const stored of inMemory ?? this.#storedEntries(accepts)) {
      if ((inMemory && accepts?.(stored.form) === false) || !this.#showsStored(stored.summary)) continue;
      const entry = latest(stored);
      if (entry) yield entry;
    }
    for (const entry of newer.values()) if (accepts?.(entry.form) !== false) yield entry;
  }

  /** For the screens, which search at every key: later searches of this same file read no disk. */
  async holdInMemory(): Promise<void> {
    if (this.#held()) return;
    const entries: CatalogEntry[] = [];
    for (const entry of this.#storedEntries()) if (entries.push(entry) % 500 === 0) await yieldToEventLoop();
    held.set(this.folders, new Map(held.get(this.folders)).set(this.kind, { stamp: this.#stamp, entries }));
  }

  /** Of the items that this person may see. */
  count(): number {
    if (this.isOwn && this.changes.size === 0) return this.header.count;
    let count = 0;
    for (const entries = this.entries(); !entries.next().done;) count++;
    return count;
  }

  itemIn(line: Buffer): Saber {
    const item = decodeSaber(this.kind, parseOrFail(recordIn, line), parseOrFail(summaryIn, line));
    if (!item) throw new Failure('catalog_damaged', {});
    return item;
  }

  itemAt({ position, length }: Pick<CatalogEntry, 'position' | 'length'>): Saber {
    const line =
      typeof position === 'number'
        ? this.reader.lineAt(position, length)
        : (this.#newer.get(position) ?? this.#changed.get(position));
    return this.itemIn(line ?? Buffer.alloc(0));
  }

  close(): void {
    this.reader.close();
  }

  get #stamp(): string {
    return JSON.stringify(this.header);
  }

  #held(): CatalogEntry[] | undefined {
    const found = held.get(this.folders)?.get(this.kind);
    return found?.stamp === this.#stamp ? found.entries : undefined;
  }

  *#storedEntries(accepts?: (form: string) => boolean): Generator<CatalogEntry> {
    for (const [stored, position] of this.reader.lines()) {
      const line = this.#upgraded(stored);
      const form = formIn(line);
      if (!accepts || accepts(form))
        yield { summary: parseOrFail(summaryIn, line), form, position, length: stored.length };
    }
  }

  #upgraded(line: Buffer): Buffer {
    return this.reader.isOld ? lineOf(this.itemIn(line)) : line;
  }

  #showsChanged({ is_public }: RowSummary): boolean {
    return is_public || (this.isOwn && this.member !== null);
  }

  #showsStored({ smid, is_public }: RowSummary): boolean {
    const isReplaced = this.changes.get(smid)?.record !== undefined;
    return !isReplaced && (is_public || this.isOwn);
  }
}

/** `undefined` when there is no catalogue. */
export function withCatalog<T>(
  connection: Connection,
  kind: SaberKind,
  read: (catalog: Catalog) => T,
): T | undefined {
  const catalog = Catalog.open(connection.folders, kind, memberOf(connection));
  try {
    return catalog && read(catalog);
  } finally {
    catalog?.close();
  }
}

/** For work that the catalogue only speeds up. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isFailure(error, 'catalog_damaged') || codeOf(error)) return undefined;
    throw error;
  }
}

function entryOf(smid: string, line: Buffer): CatalogEntry {
  return { summary: summaryIn(line), form: formIn(line), position: smid, length: line.length };
}

function parseOrFail<T>(parse: (line: Buffer) => T, line: Buffer): T {
  try {
    return parse(line);
  } catch (cause) {
    throw new Failure('catalog_damaged', {}, { cause });
  }
}

export interface KindStatus extends StoredHeader {
  /** Made with the present login, or without one for a visitor. Otherwise private items are missing. */
  isOwn: boolean;
}

/** A kind that was never copied is absent. */
export type CatalogStatus = Partial<Record<SaberKind, KindStatus>>;

/**
 * Every record of the catalogue, with no request. It fails as `no_catalog` unless the catalogue was made
 * with the present login, since records could be missing: call `updateCatalog` first.
 */
export async function* catalogRecords(connection: Connection, kind: SaberKind): AsyncIterable<Saber> {
  const catalog = Catalog.open(connection.folders, kind, memberOf(connection));
  try {
    if (!catalog?.isOwn) throw new Failure('no_catalog', {});
    for (const { line } of catalog.rows()) yield catalog.itemIn(line);
  } finally {
    catalog?.close();
  }
}

export function catalogStatus(connection: Connection): CatalogStatus {
  const status: CatalogStatus = {};
  for (const kind of SABER_KINDS) {
    withCatalog(connection, kind, (catalog) => {
      const { member, copiedAt, fullPassAt, isComplete, bytes } = catalog.header;
      const count = catalog.count();
      status[kind] = { member, copiedAt, fullPassAt, isComplete, count, bytes, isOwn: catalog.isOwn };
    });
  }
  return status;
}
