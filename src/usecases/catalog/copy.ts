import { codeOf, Failure, isFailure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { decodeSaber } from '../../sdk/decode.js';
import { type Change, ChangeLog } from '../../store/catalog-changes.js';
import { CatalogReader, type StoredHeader } from '../../store/catalog-file.js';
import { lineOf, mentions, recordIn, type Summary, summaryIn } from '../../store/catalog-row.js';
import type { MucuaFolders } from '../../store/folders.js';
import type { Connection } from '../connection.js';

export const SABER_KINDS: readonly SaberKind[] = ['midia', 'artigo'];

export interface Row {
  summary: Summary;
  /** Its bytes last only until the next row is asked for. */
  line: Buffer;
  /** Where `Copy.itemAt` finds it again: in the file, or by smid among bbx's own changes. */
  position: number | string;
}

/** Who is asking: a username, or `null` for a visitor. */
export function memberOf({ session }: Pick<Connection, 'session'>): string | null {
  return session.username ?? null;
}

/** The copy of the archive or the blog as one person may see it, with bbx's own later changes on top. */
export class Copy {
  readonly header: StoredHeader;
  readonly log: ChangeLog;
  readonly changes: Map<string, Change>;
  /** Made by this very member, or by a visitor for a visitor. Of anyone else's, only public items show. */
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
    this.changes = this.log.read();
    for (const change of this.changes.values()) {
      const item = decodeSaber(kind, change.record, change);
      if (item) this.#changed.set(item.smid, lineOf(item));
    }
  }

  /** Close it when done. */
  static open(folders: MucuaFolders, kind: SaberKind, member: string | null): Copy | undefined {
    const reader = CatalogReader.open(folders, kind);
    return reader && new Copy(reader, folders, kind, member);
  }

  /** The rows that hold all of `words`, which are already folded. */
  *rows(words: string[] = []): Generator<Row> {
    const seesPrivate = this.isOwn && this.member !== null;
    for (const [position, line] of this.#changed) {
      const summary = summaryIn(line);
      if ((summary.is_public || seesPrivate) && mentions(line, words)) yield { summary, line, position };
    }
    for (const [line, position] of this.reader.lines()) {
      if (!mentions(line, words)) continue;
      const summary = parsed(summaryIn, line);
      const isSuperseded = this.changes.get(summary.smid)?.record !== undefined;
      if (!isSuperseded && (summary.is_public || this.isOwn)) yield { summary, line, position };
    }
  }

  itemIn(line: Buffer): Saber {
    const item = decodeSaber(this.kind, parsed(recordIn, line), parsed(summaryIn, line));
    if (!item) throw new Failure('catalog_damaged', {});
    return item;
  }

  itemAt(position: Row['position'], length: number): Saber {
    const line =
      typeof position === 'number' ? this.reader.lineAt(position, length) : this.#changed.get(position);
    return this.itemIn(line ?? Buffer.alloc(0));
  }

  close(): void {
    this.reader.close();
  }
}

/** `undefined` when there is no copy. */
export function withCopy<T>(connection: Connection, kind: SaberKind, read: (copy: Copy) => T): T | undefined {
  const copy = Copy.open(connection.folders, kind, memberOf(connection));
  try {
    return copy && read(copy);
  } finally {
    copy?.close();
  }
}

/** For work that the copy only speeds up. */
export function unlessDamaged<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (isFailure(error, 'catalog_damaged') || codeOf(error)) return undefined;
    throw error;
  }
}

function parsed<T>(parse: (line: Buffer) => T, line: Buffer): T {
  try {
    return parse(line);
  } catch (cause) {
    throw new Failure('catalog_damaged', {}, { cause });
  }
}
