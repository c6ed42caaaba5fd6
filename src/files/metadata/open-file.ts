import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';

const HEAD_BYTES = 128 * 1024;
const PAGE_BYTES = 32 * 1024;
const BLOCK_BYTES = 256 * 1024;
const OVERLAP_BYTES = 300;
/** Far above any file's tags. */
export const MOST_READ_BYTES = 64 * 1024 * 1024;
/** The most that is unpacked into memory at once. */
export const MOST_HELD_BYTES = 24 * 1024 * 1024;

/** The bytes of a file on the disk, or of one that was inside another. */
export interface Content {
  readonly size: number;
  readonly head: Buffer;
  read(start: number, length: number): Buffer;
  readInto(bytes: Uint8Array, start: number): number;
}

export function contentOf(all: Buffer): Content {
  // A copy, since parsers take the whole memory behind a buffer for its bytes.
  const read = (start: number, length: number): Buffer =>
    Buffer.from(new Uint8Array(all.subarray(start, start + length)).buffer);
  return { size: all.length, head: read(0, HEAD_BYTES), read, readInto: (into, at) => all.copy(into, 0, at) };
}

/** Blocks overlap, since a mark may lie across two. Each reuses the memory of the one before. */
export function* overlappingBlocks(file: Content, end = file.size): Generator<[Buffer, number]> {
  const block = Buffer.allocUnsafeSlow(Math.min(file.size, BLOCK_BYTES + OVERLAP_BYTES));
  for (let start = 0; start < end; start += BLOCK_BYTES)
    yield [block.subarray(0, file.readInto(block, start)), start];
}

/** A file read by offsets. The reads are small and many, so they are made without waiting for a thread. */
export class OpenFile implements Content {
  readonly size: number;
  readonly #descriptor: number;
  #head: Buffer | undefined;

  constructor(location: string | Buffer) {
    // Without O_NONBLOCK, opening a FIFO would wait for a writer.
    this.#descriptor = openSync(location, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      this.size = fstatSync(this.#descriptor).size;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get head(): Buffer {
    return (this.#head ??= this.read(0, HEAD_BYTES));
  }

  read(start: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, this.size - start)));
    return bytes.subarray(0, this.readInto(bytes, start));
  }

  readInto(bytes: Uint8Array, start: number): number {
    return readSync(this.#descriptor, bytes, 0, bytes.length, start);
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

/** A whole file for a parser that wants it in memory. Only the pages that it looks at are read, and take room. */
export class PagedView extends DataView<ArrayBuffer> {
  /** The parser asked for more than `MOST_READ_BYTES`, and was given zeros. */
  isCutShort = false;
  readonly #pages = new Set<number>();

  constructor(private readonly file: Content) {
    super(new ArrayBuffer(file.size));
  }

  /** True if any of it had not been read yet. */
  load(start: number, length: number): boolean {
    const before = this.#pages.size;
    const end = Math.min(start + length, this.file.size);
    for (let page = Math.floor(Math.max(0, start) / PAGE_BYTES); page * PAGE_BYTES < end; page++) {
      if (this.#pages.has(page)) continue;
      this.isCutShort = this.#pages.size * PAGE_BYTES >= MOST_READ_BYTES;
      if (this.isCutShort) break;
      const at = page * PAGE_BYTES;
      this.file.readInto(new Uint8Array(this.buffer, at, Math.min(PAGE_BYTES, this.file.size - at)), at);
      this.#pages.add(page);
    }
    return this.#pages.size > before;
  }

  override getUint8(at: number): number {
    this.load(at, 1);
    return super.getUint8(at);
  }

  override getUint16(at: number, isLittleEndian?: boolean): number {
    this.load(at, 2);
    return super.getUint16(at, isLittleEndian);
  }

  override getUint32(at: number, isLittleEndian?: boolean): number {
    this.load(at, 4);
    return super.getUint32(at, isLittleEndian);
  }

  override getInt32(at: number, isLittleEndian?: boolean): number {
    this.load(at, 4);
    return super.getInt32(at, isLittleEndian);
  }
}
