import { randomUUID } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { codeOf, Failure } from '../domain/failure.js';
import { isObject, parseJson } from '../domain/json.js';
import type { SaberKind } from '../domain/saber.js';
import type { MucuaFolders } from './folders.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';

const CATALOG_VERSION = 1;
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

export function catalogFolder({ cache }: MucuaFolders): string {
  return join(cache, 'catalog');
}

function pathOf(folders: MucuaFolders, kind: SaberKind): string {
  return join(catalogFolder(folders), `${kind}.catalog`);
}

/** An open copy. It stays the same even if another run replaces the file meanwhile. */
export class CatalogReader {
  private constructor(
    private readonly descriptor: number,
    readonly header: StoredHeader,
  ) {}

  /** A copy that is cut short, or of another version, reads as absent: it can be made again. */
  static open(folders: MucuaFolders, kind: SaberKind): CatalogReader | undefined {
    let descriptor: number;
    try {
      descriptor = openSync(pathOf(folders, kind), 'r');
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw error;
    }
    const header = parseJson(readAt(descriptor, 0, HEADER_BYTES).toString());
    if (
      isObject(header) &&
      header.version === CATALOG_VERSION &&
      header.bytes === fstatSync(descriptor).size
    ) {
      return new CatalogReader(descriptor, header as unknown as StoredHeader);
    }
    closeSync(descriptor);
    return undefined;
  }

  /** Each line with its position. A line's bytes last only until the next is asked for. */
  *lines(): Generator<[line: Buffer, position: number]> {
    let buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    for (let position = HEADER_BYTES; position < this.header.bytes;) {
      const chunk = buffer.subarray(0, readSync(this.descriptor, buffer, 0, buffer.length, position));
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
    return readAt(this.descriptor, position, length);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

/** A new copy, which takes the old one's place whole or not at all. Always `close` it. */
export class CatalogWriter {
  readonly #path: string;
  readonly #draft: string;
  readonly #descriptor: number;
  readonly #buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  #buffered = 0;
  #bytes = 0;
  #count = 0;

  constructor(folders: MucuaFolders, kind: SaberKind) {
    this.#path = pathOf(folders, kind);
    this.#draft = `${this.#path}.${randomUUID()}.part`;
    mkdirSync(dirname(this.#path), { recursive: true, mode: PRIVATE_FOLDER });
    removeDrafts(folders, ABANDONED_AFTER_MS);
    this.#descriptor = openSync(this.#draft, 'wx', PRIVATE_FILE);
    this.#append(Buffer.from('\n'.padStart(HEADER_BYTES)));
  }

  add(line: Buffer): void {
    this.#count++;
    this.#append(line);
  }

  commit({ member, copiedAt, fullPassAt, isComplete }: CatalogHeader): void {
    this.#flush();
    const header = { member, copiedAt, fullPassAt, isComplete, count: this.#count, bytes: this.#bytes };
    writeSync(this.#descriptor, JSON.stringify({ version: CATALOG_VERSION, ...header }), 0);
    fsyncSync(this.#descriptor);
    try {
      renameSync(this.#draft, this.#path);
    } catch (error) {
      throw codeOf(error) === 'ENOENT' ? new Failure('catalog_withdrawn', {}) : error;
    }
  }

  close(): void {
    closeSync(this.#descriptor);
    rmSync(this.#draft, { force: true });
  }

  #append(bytes: Buffer): void {
    if (this.#buffered + bytes.length > CHUNK_BYTES) this.#flush();
    if (bytes.length > CHUNK_BYTES) writeFileSync(this.#descriptor, bytes);
    else this.#buffered += bytes.copy(this.#buffer, this.#buffered);
    this.#bytes += bytes.length;
  }

  #flush(): void {
    writeFileSync(this.#descriptor, this.#buffer.subarray(0, this.#buffered));
    this.#buffered = 0;
  }
}

export function storedHeader(folders: MucuaFolders, kind: SaberKind): StoredHeader | undefined {
  const reader = CatalogReader.open(folders, kind);
  reader?.close();
  return reader?.header;
}

export function removeKind(folders: MucuaFolders, kind: SaberKind): void {
  rmSync(pathOf(folders, kind), { force: true });
}

/** Without an age, the drafts of running updates go too, and those updates then fail. */
export function removeDrafts(folders: MucuaFolders, olderThanMs = -Infinity): void {
  const folder = catalogFolder(folders);
  if (!statSync(folder, { throwIfNoEntry: false })) return;
  for (const name of readdirSync(folder).filter((entry) => entry.endsWith('.part'))) {
    const modified = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - modified > olderThanMs) rmSync(join(folder, name), { force: true });
  }
}

export function removeCatalog(folders: MucuaFolders): void {
  rmSync(catalogFolder(folders), { recursive: true, force: true });
}

function readAt(descriptor: number, position: number, length: number): Buffer {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
}
