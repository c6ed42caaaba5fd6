import { randomUUID } from 'node:crypto';
import {
  appendFileSync,
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, Failure } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson } from '../domain/json.js';
import type { Place, SaberKind } from '../domain/saber.js';
import type { MucuaFolders } from './folders.js';
import {
  ignoreDiskErrors,
  namesIn,
  PRIVATE_FILE,
  PRIVATE_FOLDER,
  removeTree,
  unlessAbsent,
} from './json-file.js';
import { folderOf, FORMATS, pathOf } from './formats.js';

const HEADER_BYTES = 2048;
const CHUNK_BYTES = 1024 * 1024;
const NEWLINE = 10;
const ABANDONED_AFTER_MS = 24 * 3_600_000;

export interface CatalogHeader {
  /** Who listed it; `null` for a visitor. */
  member: string | null;
  /** When the last update began. */
  copiedAt: string;
  /** When the last whole pass began. Edits made elsewhere since then may be missing. */
  fullPassAt: string;
  /** False when an item may have been missed. */
  isComplete: boolean;
}

export interface StoredHeader extends CatalogHeader {
  count: number;
  bytes: number;
}

export function catalogFolder(folders: MucuaFolders): string {
  return folderOf(FORMATS.catalog, folders);
}

/** Copies that a full or read-only disk would not take. They last as long as their connection. */
const unsaved = new WeakMap<MucuaFolders, Map<SaberKind, Buffer>>();

export function forgetUnsaved(folders: MucuaFolders): void {
  unsaved.delete(folders);
}

/** An open file, or its bytes. */
type Source = number | Buffer;

/** An open copy. It stays the same even if another run replaces the file meanwhile. */
export class CatalogReader {
  private constructor(
    private readonly source: Source,
    readonly header: StoredHeader,
    /** Written by an earlier bbx, whose rows had fewer fields beside the record. */
    readonly isOld: boolean,
  ) {}

  /** A copy that is cut short, or of a version that this bbx does not know, reads as absent. */
  static open(folders: MucuaFolders, kind: SaberKind): CatalogReader | undefined {
    let source: Source;
    try {
      source = unsaved.get(folders)?.get(kind) ?? openSync(pathOf(FORMATS.catalog, folders, kind), 'r');
    } catch (error) {
      if (codeOf(error)) return undefined;
      throw error;
    }
    const header = parseJson(readAt(source, 0, HEADER_BYTES).toString());
    const size = typeof source === 'number' ? fstatSync(source).size : source.length;
    const version = isObject(header) && header.bytes === size ? Number(header.version) : NaN;
    const reader = new CatalogReader(source, header as StoredHeader, version < FORMATS.catalog.version);
    if (version <= FORMATS.catalog.version) return reader;
    reader.close();
    return undefined;
  }

  get isOnDisk(): boolean {
    return typeof this.source === 'number';
  }

  /** Each line with its position. A line's bytes last only until the next is asked for. */
  *lines(): Generator<[line: Buffer, position: number]> {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let position = HEADER_BYTES; position < this.header.bytes;) {
      const chunk = readAt(this.source, position, buffer.length, buffer);
      let start = 0;
      for (let end; (end = chunk.indexOf(NEWLINE, start) + 1) > 0; start = end) {
        yield [chunk.subarray(start, end), position + start];
      }
      if (start === 0 && chunk.length < buffer.length) throw new Failure('catalog_damaged', {});
      if (start === 0) buffer = Buffer.allocUnsafe(buffer.length * 2);
      position += start;
    }
  }

  lineAt(position: number, length: number): Buffer {
    return readAt(this.source, position, length);
  }

  close(): void {
    if (typeof this.source === 'number') closeSync(this.source);
  }
}

/** A new copy, which takes the old one's place whole or not at all. Always `close` it. */
export class CatalogWriter {
  readonly #path: string;
  readonly #partPath: string;
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  #descriptor: number | undefined;
  /** All that was written, once the disk has failed. */
  #held: Buffer[] | undefined;
  #buffered = 0;
  #flushed = 0;
  #count = 0;

  constructor(
    private readonly folders: MucuaFolders,
    private readonly kind: SaberKind,
    private readonly options: { orInMemory?: boolean } = {},
  ) {
    this.#path = pathOf(FORMATS.catalog, folders, kind);
    this.#partPath = `${this.#path}.${randomUUID()}.part`;
    this.#onDisk(() => {
      mkdirSync(dirname(this.#path), { recursive: true, mode: PRIVATE_FOLDER });
      removePartFiles(folders, ABANDONED_AFTER_MS);
      this.#descriptor = openSync(this.#partPath, 'wx+', PRIVATE_FILE);
    });
    this.#append(Buffer.from('\n'.padStart(HEADER_BYTES)));
  }

  get isOnDisk(): boolean {
    return this.#held === undefined;
  }

  add(line: Buffer): void {
    this.#count++;
    this.#append(line);
  }

  commit({ member, copiedAt, fullPassAt, isComplete }: CatalogHeader): void {
    this.#flush();
    const facts = { member, copiedAt, fullPassAt, isComplete, count: this.#count, bytes: this.#flushed };
    const header = JSON.stringify({ version: FORMATS.catalog.version, ...facts });
    this.#onDisk((descriptor) => {
      writeSync(descriptor, header, 0);
      fsyncSync(descriptor);
      try {
        renameSync(this.#partPath, this.#path);
      } catch (error) {
        throw codeOf(error) === 'ENOENT' ? new Failure('catalog_withdrawn', {}) : error;
      }
      unsaved.get(this.folders)?.delete(this.kind);
    });
    if (!this.#held) return;
    const whole = Buffer.concat(this.#held);
    whole.write(header);
    unsaved.set(this.folders, new Map(unsaved.get(this.folders)).set(this.kind, whole));
  }

  close(): void {
    if (this.#descriptor === undefined) return;
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
    ignoreDiskErrors(() => rmSync(this.#partPath, { force: true }));
  }

  #append(bytes: Buffer): void {
    if (this.#buffered + bytes.length > CHUNK_BYTES) this.#flush();
    if (bytes.length > CHUNK_BYTES) this.#write(bytes);
    else this.#buffered += bytes.copy(this.#buffer, this.#buffered);
  }

  #flush(): void {
    this.#write(this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }

  #write(bytes: Buffer): void {
    this.#onDisk((descriptor) => writeFileSync(descriptor, bytes));
    this.#held?.push(Buffer.from(bytes));
    this.#flushed += bytes.length;
  }

  #onDisk(work: (descriptor: number) => void): void {
    if (this.#held) return;
    try {
      work(this.#descriptor ?? -1);
    } catch (error) {
      const code = codeOf(error);
      if (!code) throw error;
      if (!this.options.orInMemory)
        throw new Failure('local_fault', { path: this.#path, code }, { cause: error });
      this.#held = this.#descriptor === undefined ? [] : [readAt(this.#descriptor, 0, this.#flushed)];
      this.close();
    }
  }
}

export function storedHeader(folders: MucuaFolders, kind: SaberKind): StoredHeader | undefined {
  const reader = CatalogReader.open(folders, kind);
  reader?.close();
  return reader?.header;
}

export function removeKind(folders: MucuaFolders, kind: SaberKind): void {
  rmSync(pathOf(FORMATS.catalog, folders, kind), { force: true });
}

/** Deletes half-written copies. Without an age, those of running updates go too, and those updates then fail. */
export function removePartFiles(folders: MucuaFolders, olderThanMs = -Infinity): void {
  const folder = catalogFolder(folders);
  for (const name of namesIn(folder).filter((each) => each.endsWith('.part'))) {
    const modified = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > olderThanMs) rmSync(join(folder, name), { force: true });
  }
}

export function removeCatalog(folders: MucuaFolders): void {
  forgetUnsaved(folders);
  removeTree(catalogFolder(folders));
}

function readAt(
  source: Source,
  position: number,
  length: number,
  buffer = Buffer.allocUnsafe(length),
): Buffer {
  if (typeof source !== 'number') return source.subarray(position, position + length);
  return buffer.subarray(0, readSync(source, buffer, 0, length, position));
}

export interface CatalogChange extends Place {
  smid: string;
  /** As the mucua last gave it; `null` once deleted. */
  record?: JsonObject | null;
  /** Written to since then: the next update must ask for it. */
  isStale: boolean;
}

/** What bbx itself changed since the copy was made. The next update adds it to the copy. */
export class ChangeLog {
  readonly #path: string;
  #bytesRead = 0;

  constructor(folders: MucuaFolders, kind: SaberKind) {
    this.#path = pathOf(FORMATS.catalogChanges, folders, kind);
  }

  append(change: CatalogChange): void {
    // Not a `LineLog`: many runs append here with no lock. The first break ends any half-written line.
    const line = `\n${JSON.stringify({ version: FORMATS.catalogChanges.version, ...change })}`;
    appendFileSync(this.#path, line, { mode: PRIVATE_FILE });
  }

  /** The latest of each item, by smid. */
  read(): Map<string, CatalogChange> {
    const changes = new Map<string, CatalogChange>();
    const bytes = unlessAbsent(() => readFileSync(this.#path)) ?? Buffer.alloc(0);
    this.#bytesRead = bytes.length;
    for (const json of bytes.toString().split('\n').filter(Boolean).map(parseJson)) {
      if (!isObject(json) || json.version !== FORMATS.catalogChanges.version) continue;
      const change = json as unknown as CatalogChange;
      changes.set(change.smid, { ...changes.get(change.smid), ...change });
    }
    return changes;
  }

  /** Keeps the log if something was added since `read`. */
  removeIfRead(): void {
    if (statSync(this.#path, { throwIfNoEntry: false })?.size === this.#bytesRead) this.remove();
  }

  remove(): void {
    rmSync(this.#path, { force: true });
  }
}
