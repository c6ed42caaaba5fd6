import { constants, crc32, deflateRawSync, inflateRawSync } from 'node:zlib';

const ENTRY = 0x04034b50;
const LISTED = 0x02014b50;
const END = 0x06054b50;
const DEFLATED = 8;

export type ZipFiles = Map<string, Buffer>;

export function zip(files: ZipFiles): Buffer {
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, data] of files) {
    const name = Buffer.from(path);
    const packed = deflateRawSync(data, { level: constants.Z_BEST_SPEED });
    // Version 2.0, no flags, dated 1980-01-01.
    const facts = Buffer.concat([
      words(2, 20, 0, DEFLATED, 0, 33),
      words(4, crc32(data), packed.length, data.length),
      words(2, name.length, 0),
    ]);
    const entry = Buffer.concat([words(4, ENTRY), facts, name, packed]);
    directory.push(
      Buffer.concat([words(4, LISTED), words(2, 20), facts, words(2, 0, 0, 0), words(4, 0, offset), name]),
    );
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = [
    words(4, END),
    words(2, 0, 0, files.size, files.size),
    words(4, listing.length, offset),
    words(2, 0),
  ];
  return Buffer.concat([...entries, listing, ...end]);
}

/** The files whose names match. Throws on a damaged archive, and ERR_BUFFER_TOO_LARGE past `limit` bytes. */
export function unzip(bytes: Buffer, wanted: RegExp, limit: number): ZipFiles {
  const files: ZipFiles = new Map();
  let room = limit;
  let at = bytes.readUInt32LE(bytes.lastIndexOf(words(4, END)) + 16);
  while (bytes.readUInt32LE(at) === LISTED) {
    const nameEnd = at + 46 + bytes.readUInt16LE(at + 28);
    const name = bytes.toString('utf8', at + 46, nameEnd);
    if (wanted.test(name)) {
      const entry = bytes.readUInt32LE(at + 42);
      const start = entry + 30 + bytes.readUInt16LE(entry + 26) + bytes.readUInt16LE(entry + 28);
      const packed = bytes.subarray(start, start + bytes.readUInt32LE(at + 20));
      const isDeflated = bytes.readUInt16LE(at + 10) === DEFLATED;
      const data = isDeflated ? inflateRawSync(packed, { maxOutputLength: Math.max(1, room) }) : packed;
      if (crc32(data) !== bytes.readUInt32LE(at + 16)) throw new Error(`${name} is damaged`);
      files.set(name, data);
      room -= data.length;
    }
    at = nameEnd + bytes.readUInt16LE(at + 30) + bytes.readUInt16LE(at + 32);
  }
  return files;
}

function words(size: number, ...values: number[]): Buffer {
  const bytes = Buffer.alloc(size * values.length);
  values.forEach((value, at) => bytes.writeUIntLE(value, at * size, size));
  return bytes;
}
