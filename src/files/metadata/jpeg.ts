/** How a JPEG's bytes are laid out. */
import { OpenFile } from './open-file.js';

const MARKER = 0xff;
const START_OF_SCAN = 0xda;
const COMMENT = 0xfe;
const BLOCK_BYTES = 64 * 1024;
/** What may follow 0xff inside the picture: padding, restarts, and the tables and scans of a progressive JPEG. */
const OF_THE_PICTURE = new Set([
  0,
  MARKER,
  0xc4,
  0xd0,
  0xd1,
  0xd2,
  0xd3,
  0xd4,
  0xd5,
  0xd6,
  0xd7,
  0xda,
  0xdb,
  0xdd,
]);

export function isJpeg(location: string): boolean {
  return inFile(location, (file) => file.read(0, 2).toString('hex') === 'ffd8');
}

export function endsAsJpeg(location: string): boolean {
  return inFile(location, (file) => file.read(Math.max(0, file.size - 2), 2).toString('hex') === 'ffd9');
}

/** True when only the picture lies between its first scan and its last two bytes, so that no tag can be there. */
export function isAllPictureAfterTags(location: string): boolean {
  return inFile(location, (file) => {
    const start = firstScanOf(file);
    if (start === undefined) return false;
    const block = Buffer.allocUnsafe(BLOCK_BYTES);
    // Blocks overlap by a byte, since a marker has two.
    for (let from = start; from < file.size - 2; from += BLOCK_BYTES - 1) {
      const bytes = block.subarray(0, Math.min(file.readInto(block, from), file.size - 1 - from));
      for (let at = bytes.indexOf(MARKER); at >= 0; at = bytes.indexOf(MARKER, at + 1))
        if (!OF_THE_PICTURE.has(bytes[at + 1] ?? 0)) return false;
    }
    return true;
  });
}

/** The bytes of each comment that is in the head. */
export function commentsInJpeg(head: Buffer): Buffer[] {
  return segmentsIn(head)
    .filter((at) => head[at + 1] === COMMENT)
    .map((at) => head.subarray(at + 4, at + 2 + head.readUInt16BE(at + 2)));
}

function firstScanOf({ head }: OpenFile): number | undefined {
  return segmentsIn(head).find((at) => head[at + 1] === START_OF_SCAN);
}

/** Where each starts, up to the first scan. */
function segmentsIn(head: Buffer): number[] {
  const starts: number[] = [];
  for (let at = 2; at + 4 <= head.length && head[at] === MARKER; at += 2 + head.readUInt16BE(at + 2)) {
    starts.push(at);
    if (head[at + 1] === START_OF_SCAN) break;
  }
  return starts;
}

function inFile<T>(location: string, read: (file: OpenFile) => T): T {
  const file = new OpenFile(location);
  try {
    return read(file);
  } finally {
    file.close();
  }
}
