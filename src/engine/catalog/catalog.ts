import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { decodeSaber } from '../../sdk/decode.js';
import { CatalogReader, type CatalogChange, ChangeLog, type StoredHeader } from '../../store/catalog-file.js';
import { lineOf, mentions, recordIn, type RowSummary, summaryIn } from '../../store/catalog-row.js';
import type { MucuaFolders } from '../../store/folders.js';
import type { Connection } from '../connection.js';

export const SABER_KINDS: readonly SaberKind[] = ['midia', 'artigo'];

export interface CatalogRow {
  summary: RowSummary;
  /** Its bytes last only until the next row is asked for. */
  line: Buffer;
  /** Where `Catalog.itemAt` finds it again: in the file, or by smid among bbx's own changes. */
  position: number | string;
}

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

  private constructor(
    private readonly reader: CatalogReader,
    folders: MucuaFolders,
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

  /** The rows that contain all of `words`, which are already folded. */
  *rows(words: string[] = []): Generator<CatalogRow> {
    const seesPrivate = this.isOwn && this.member !== null;
    for (const [position, line] of this.#changed) {
      const summary = summaryIn(line);
      if ((summary.is_public || seesPrivate) && mentions(line, words)) yield { summary, line, position };
    }
    for (const [line, position] of this.reader.lines()) {
      if (!mentions(line, words)) continue;
      const summary = parseOrFail(summaryIn, line);
      const isReplaced = this.changes.get(summary.smid)?.record !== undefined;
      if (!isReplaced && (summary.is_public || this.isOwn)) yield { summary, line, position };
    }
  }

  itemIn(line: Buffer): Saber {
    const item = decodeSaber(this.kind, parseOrFail(recordIn, line), parseOrFail(summaryIn, line));
    if (!item) throw new Failure('catalog_damaged', {});
    return item;
  }

  itemAt(position: CatalogRow['position'], length: number): Saber {
    const line =
      typeof position === 'number' ? this.reader.lineAt(position, length) : this.#changed.get(position);
    return this.itemIn(line ?? Buffer.alloc(0));
  }

  close(): void {
    this.reader.close();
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
      let count = 0;
      if (catalog.isOwn && catalog.changes.size === 0) count = catalog.header.count;
      else for (const rows = catalog.rows(); !rows.next().done;) count++;
      status[kind] = { member, copiedAt, fullPassAt, isComplete, count, bytes, isOwn: catalog.isOwn };
    });
  }
  return status;
}
