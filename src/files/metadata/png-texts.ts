/** ImageMagick and GIMP put EXIF and XMP into a PNG's texts, compressed and in hexadecimal. */
import { inflateSync } from 'node:zlib';
import { type Content, contentOf, MOST_HELD_BYTES } from './open-file.js';

const SIGNATURE_BYTES = 8;
/** A chunk's length, type and checksum. */
const FRAME_BYTES = 12;

/** The bytes behind each text. Throws for a text that is damaged or too large. */
export function* textsInPng(file: Content): Generator<Content> {
  let room = MOST_HELD_BYTES;
  for (let at = SIGNATURE_BYTES; at + FRAME_BYTES <= file.size;) {
    const header = file.read(at, 8);
    const [length, type] = [header.readUInt32BE(), header.toString('latin1', 4)];
    if (type === 'IEND') return;
    if (/^[tzi]TXt$/.test(type)) {
      if (length > room) throw new RangeError(type);
      const bytes = decoded(type, file.read(at + 8, length), room);
      room -= bytes.length;
      yield contentOf(bytes);
    }
    at += length + FRAME_BYTES;
  }
}

function decoded(type: string, chunk: Buffer, maxOutputLength: number): Buffer {
  const afterZero = (from: number): number => chunk.indexOf(0, from) + 1;
  const afterName = afterZero(0);
  const start = type === 'iTXt' ? afterZero(afterZero(afterName + 2)) : afterName + Number(type === 'zTXt');
  const isCompressed = type === 'zTXt' || (type === 'iTXt' && chunk[afterName] === 1);
  const text = isCompressed ? inflateSync(chunk.subarray(start), { maxOutputLength }) : chunk.subarray(start);
  const name = chunk.toString('latin1', 0, afterName - 1);
  // A profile's kind and length come first, each on a line.
  const digits = (): string => text.toString('latin1').replace(/^\n?.*\n.*\n|\s/g, '');
  const value = name.startsWith('Raw profile type') ? Buffer.from(digits(), 'hex') : text;
  // As `exif:GPSLatitude=22/1`, which is how XMP would say it.
  return Buffer.concat([Buffer.from(`${name}=`, 'latin1'), value]);
}
