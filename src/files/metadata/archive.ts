/** The files inside a zip (also a docx, odt, epub or kmz) or a gzip, in pieces that fit in memory. */
import { Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { fromRandomAccessReaderPromise, RandomAccessReader } from 'yauzl';
import { type Content, contentOf, MOST_HELD_BYTES } from './open-file.js';

const BLOCK_BYTES = 256 * 1024;
/** Pieces overlap by this much, so that no block of EXIF is cut in two. */
const OVERLAP_BYTES = 128 * 1024;
/** An archive that grows more than this when it is opened is not read to its end. */
const MOST_GROWTH = 50;
const ALWAYS_OPENED_BYTES = 256 * 1024 * 1024;

export interface Piece {
  name: string;
  /** Its memory is reused for the next piece. */
  content: Content;
  isWhole: boolean;
}

/** Throws when the archive is damaged, has a password, or is too large inside. */
export async function* piecesIn(file: Content, format: 'zip' | 'gzip'): AsyncGenerator<Piece> {
  const held = Buffer.allocUnsafeSlow(MOST_HELD_BYTES);
  let room = Math.max(ALWAYS_OPENED_BYTES, file.size * MOST_GROWTH);
  for await (const { name, bytes } of format === 'zip' ? membersOfZip(file) : [memberOfGzip(file)]) {
    let length = 0;
    let isWhole = true;
    for await (const block of bytes as AsyncIterable<Buffer>) {
      room -= block.length;
      if (room < 0) throw new RangeError(name);
      if (length + block.length > held.length) {
        isWhole = false;
        yield { name, content: contentOf(held.subarray(0, length)), isWhole };
        length = held.copy(held, 0, length - OVERLAP_BYTES, length);
      }
      length += block.copy(held, length);
    }
    if (length > 0) yield { name, content: contentOf(held.subarray(0, length)), isWhole };
  }
}

interface Member {
  name: string;
  bytes: Readable;
}

function memberOfGzip(file: Content): Member {
  const bytes = createGunzip();
  streamOf(file, 0, file.size)
    .on('error', (error) => bytes.destroy(error))
    .pipe(bytes);
  return { name: '', bytes };
}

async function* membersOfZip(file: Content): AsyncGenerator<Member> {
  const reader = Object.assign(new (class extends RandomAccessReader {})(), {
    _readStreamForRange: (start: number, end: number) => streamOf(file, start, end),
  });
  // Names are only looked at, so one such as `../a.jpg` need not be refused.
  const zip = await fromRandomAccessReaderPromise(reader, file.size, { decodeStrings: false });
  for await (const entry of zip.eachEntry())
    yield { name: entry.fileNameRaw.toString(), bytes: await zip.openReadStreamPromise(entry) };
}

function streamOf(file: Content, start: number, end: number): Readable {
  function* blocks(): Generator<Buffer> {
    for (let at = start; at < Math.min(end, file.size); at += BLOCK_BYTES)
      yield file.read(at, Math.min(BLOCK_BYTES, end - at));
  }
  return Readable.from(blocks(), { objectMode: false });
}
