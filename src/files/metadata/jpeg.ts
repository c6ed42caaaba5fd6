/** How a JPEG's bytes are laid out. */
import { createHash } from 'node:crypto';
import type { Picture } from '../../domain/picture.js';
import { OpenFile } from './open-file.js';

const MARKER = 0xff;
const START_OF_SCAN = 0xda;
const COMMENT = 0xfe;
const END_OF_PICTURE = Buffer.from([MARKER, 0xd9]);
/** Baseline, progressive and the rarer codings. A frame's header holds the dimensions. */
const FRAMES = [0xc0, 0xc1, 0xc2, 0xc3, 0xc9, 0xca, 0xcb];
const MOST_SEGMENTS = 1000;
const START_BYTES = 16 * 1024;
const SAMPLE_BYTES = 2 * 1024;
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

/** It reads about 20 kB. `undefined` for a file that is no JPEG. */
export function pictureIn(location: string | Buffer): Picture | undefined {
  return inFile(location, (file) => {
    const { frame, scan, hasMore } = layoutOf(file);
    if (!frame || !scan) return undefined;
    const first = file.read(scan, START_BYTES);
    const end = first.indexOf(END_OF_PICTURE);
    if (end >= 0) return `${digestOf(frame, first.subarray(0, end))}.whole`;
    // A plain sky or a black border makes different photos start alike, and end alike.
    const length = file.size - scan;
    const middle = file.read(scan + Math.floor(length / 2), SAMPLE_BYTES);
    const last = file.read(Math.max(scan, file.size - SAMPLE_BYTES), SAMPLE_BYTES);
    const isEndKnown = !hasMore && last.subarray(-2).equals(END_OF_PICTURE);
    return `${digestOf(frame, first)}.${isEndKnown ? digestOf(String(length), middle, last) : ''}`;
  });
}

/** The frame's header, where the first scan starts, and whether other pictures follow. Tags may outgrow the head. */
function layoutOf(file: OpenFile): { frame?: Buffer; scan?: number; hasMore?: boolean } {
  if (file.read(0, 2).toString('hex') !== 'ffd8') return {};
  let [at, hasMore] = [2, false];
  let frame: Buffer | undefined;
  for (let count = 0; count < MOST_SEGMENTS; count++) {
    const header = file.read(at, 10);
    const [mark, kind = 0] = header;
    if (header.length < 10 || mark !== MARKER) break;
    if (kind === START_OF_SCAN) return { frame, scan: at, hasMore };
    if (FRAMES.includes(kind)) frame = header;
    hasMore ||= header.includes('MPF\0', 4);
    // Padding may come before a marker.
    at += kind === MARKER ? 1 : 2 + header.readUInt16BE(2);
  }
  return {};
}

function digestOf(...parts: (Buffer | string)[]): string {
  const hash = parts.reduce((sum, part) => sum.update(part), createHash('sha256'));
  return hash.digest().toString('base64url', 0, 9);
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

function inFile<T>(location: string | Buffer, read: (file: OpenFile) => T): T {
  const file = new OpenFile(location);
  try {
    return read(file);
  } finally {
    file.close();
  }
}
