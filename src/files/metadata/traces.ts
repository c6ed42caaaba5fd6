/**
 * Positions where no parser looks: a video inside a photo, a second picture after the first, a RAW file's preview,
 * XMP in a video, a camera's own track, the text of a sidecar. It finds them by their marks in the bytes.
 */
import { yieldToEventLoop } from '../yield.js';
import { combined, type Facts, namesOfPeople } from './facts.js';
import { overlappingBlocks, type Content } from './open-file.js';
import { exifHasPosition, readXmp } from './picture.js';
import { textsInPng } from './png-texts.js';

const XMP_BYTES = 1024 * 1024;
/** EXIF in a JPEG cannot be longer. */
const EXIF_BYTES = 64 * 1024;
/** How far before and after its mark a position is looked for. */
const MARGIN = 300;
const MOST_BLOCKS_OF_TAGS = 5000;
const SOME_DEGREES = String.raw`[+-]?[0.,]*[1-9]`;

/** A mark that is quick to find, and what must stand around it. */
const TRACES = (
  [
    // XMP, a drone's subtitles, a camera's XML and Takeout's JSON.
    [
      'titude',
      String.raw`(?:[:<"[]|GPS|Gps|Dest)[Ll]atitude["']?(?:\s+value)?\s*[=:>]\s*["']?${SOME_DEGREES}`,
    ],
    [
      'GPS',
      String.raw`GPS ?\(${SOME_DEGREES}[\d.]*[EW]?, ?[+-]?\d|GPSCoordinates(?:=["']|>)${SOME_DEGREES}|GPS5l\x14|GPS9\?\x20`,
    ],
    // QuickTime, as Android, iTunes and 3GPP write it.
    ['\xa9xyz', String.raw`\xa9xyz[^]{4}(?:data[^]{8})?[+-](?![0.]+[+-][0.]+[+/-])\d\d`],
    ['loci', String.raw`\0\0[^]{2}loci\0{4}[^]{2}[^\0]*\0[\0-\x02](?!\0{8})`],
    ['data\0\0\0\x01', String.raw`data\0\0\0\x01[^]{4}[+-](?![0.]+[+-][0.]+[+/-])\d\d[\d.]*[+-]\d\d\d`],
    // A map in a PDF.
    ['/GPTS', String.raw`/GPTS\s*[[\d]`],
    // NMEA, from dashboard cameras and loggers.
    ['RMC,', String.raw`G[PN]RMC,[\d.]*,A,\d{4}`],
    // AVCHD camcorders: entries of five bytes, of which B2 is the latitude.
    ['MDPM', String.raw`\x9a\x66MDPM[^]{1,250}\xb1[NS]\0\0\x03?\0\x03?\xb2`],
  ] as const
).map(([mark, pattern]) => ({ mark: Buffer.from(mark, 'latin1'), pattern: new RegExp(pattern) }));

const EXIF_MARKS = [Buffer.from('II*\0'), Buffer.from('MM\0*')];
/** `Exif\0\0` in base64, as in an Ogg file's cover or a photo in an SVG. Each lies `lead` letters into a group of four. */
const BASE64_MARKS = [
  { mark: Buffer.from('RXhpZgAA'), lead: 0 },
  { mark: Buffer.from('V4aWYAA'), lead: 2 },
  { mark: Buffer.from('FeGlmAA'), lead: 3 },
];
const XMP_START = Buffer.from('<x:xmpmeta');
const XMP_END = '</x:xmpmeta>';

/** By a pair of bytes: bit 1 if a mark starts with it, and bit 2 if it follows a mark's first byte. */
const PAIRS = new Uint8Array(2 ** 16);
for (const mark of [...[...TRACES, ...BASE64_MARKS].map((each) => each.mark), ...EXIF_MARKS, XMP_START]) {
  for (const [offset, bit] of [
    [0, 1],
    [1, 2],
  ] as const) {
    const pair = mark.readUInt16LE(offset);
    PAIRS[pair] = (PAIRS[pair] ?? 0) | bit;
  }
}

/** Looks through the parts of one file that it is shown. */
export class Tracer {
  #hasPosition = false;
  /** There were more blocks of tags than any program writes. */
  #isOverwhelmed = false;
  /** Where the XMP packets start. */
  readonly #packets: number[] = [];
  readonly #seen = new Set<number>();

  constructor(private readonly file: Content) {}

  /** Of something small enough to be looked at in one go. */
  static factsIn(content: Content): Facts {
    const tracer = new Tracer(content);
    tracer.lookBefore(content.size);
    return tracer.facts();
  }

  /** What it has found so far. A packet may be that of a photo inside, so its titles are left alone. */
  facts(): Facts {
    const inXmp = combined(this.#packets.map((at) => this.#xmpAt(at)));
    return {
      hasPosition: this.#hasPosition,
      isUnread: this.#isOverwhelmed,
      people: namesOfPeople(inXmp),
      tagPaths: [...(inXmp.tags ?? []), ...(inXmp.tagPaths ?? [])],
    };
  }

  firstXmp(): Facts {
    return this.#packets[0] === undefined ? {} : this.#xmpAt(this.#packets[0]);
  }

  /** A JPEG's own EXIF and XMP, which have been read already. */
  skipFirstTags(): void {
    const at = this.file.head.indexOf('Exif\0\0');
    if (at >= 0) this.#seen.add(at + 6);
    if (this.file.head.includes('/xap/1.0/\0')) this.#seen.add(this.file.head.indexOf(XMP_START));
  }

  /** `bytes` are the file's, from `start`. */
  look(bytes: Buffer, start: number): void {
    for (const at of candidatesIn(bytes)) {
      const isHere = (mark: Buffer): boolean =>
        bytes[at] === mark[0] && mark.equals(bytes.subarray(at, at + mark.length));
      if (isHere(XMP_START) && this.#isNew(start + at)) this.#packets.push(start + at);
      this.#hasPosition ||=
        TRACES.some(({ mark, pattern }) => isHere(mark) && pattern.test(this.#around(bytes, at, start))) ||
        (EXIF_MARKS.some(isHere) && this.#exifHolds(start + at)) ||
        BASE64_MARKS.some(({ mark, lead }) => isHere(mark) && this.#base64Holds(start + at - lead));
    }
  }

  lookBefore(end: number): void {
    for (const [block, start] of overlappingBlocks(this.file, end)) this.look(block, start);
  }

  async lookEverywhere(): Promise<void> {
    for (const [block, start] of overlappingBlocks(this.file)) {
      this.look(block, start);
      await yieldToEventLoop();
    }
  }

  #xmpAt(at: number): Facts {
    for (const length of [XMP_BYTES / 32, XMP_BYTES]) {
      const bytes = this.file.read(at, length);
      const end = bytes.indexOf(XMP_END);
      if (end >= 0) return readXmp(bytes.subarray(0, end + XMP_END.length));
    }
    return {};
  }

  #around(bytes: Buffer, at: number, start: number): string {
    return at >= MARGIN && at + MARGIN <= bytes.length
      ? bytes.toString('latin1', at - MARGIN, at + MARGIN)
      : this.file.read(Math.max(0, start + at - MARGIN), 2 * MARGIN).toString('latin1');
  }

  #exifHolds(at: number): boolean {
    if (at < 4 || !this.#isNew(at)) return false;
    const bytes = this.file.read(at - 4, EXIF_BYTES);
    return exifHasPosition(bytes.subarray(4), bytes.toString('latin1', 0, 4) === 'CMT4');
  }

  #base64Holds(at: number): boolean {
    if (!this.#isNew(at)) return false;
    // Inkscape breaks its lines with an entity.
    const text = this.file
      .read(at, 2 * EXIF_BYTES)
      .toString('latin1')
      .replace(/&#\w+;/g, '');
    const bytes = Buffer.from(text, 'base64');
    return exifHasPosition(bytes.subarray(bytes.indexOf('Exif\0\0') + 6), false);
  }

  #isNew(at: number): boolean {
    if (at < 0 || this.#seen.has(at)) return false;
    this.#isOverwhelmed = this.#seen.size >= MOST_BLOCKS_OF_TAGS;
    if (!this.#isOverwhelmed) this.#seen.add(at);
    return !this.#isOverwhelmed;
  }
}

export function tracesInPng(file: Content): Facts {
  return combined(Array.from(textsInPng(file), (text) => Tracer.factsIn(text)));
}

/** Where a mark may start. One pass over every second byte is three times faster than a search for each mark. */
function candidatesIn(bytes: Buffer): number[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const found: number[] = [];
  const bitsOf = (four: number): number => (PAIRS[four & 0xffff] ?? 0) | (PAIRS[four >>> 16] ?? 0);
  for (let at = 0, last = bytes.length - 1; at < last; at += 2) {
    // Most bytes start no mark, so they are passed eight at a time.
    while (at + 8 < last && (bitsOf(view.getInt32(at, true)) | bitsOf(view.getInt32(at + 4, true))) === 0)
      at += 8;
    const bits = PAIRS[view.getUint16(at, true)] ?? 0;
    if (bits & 2 && at > 0) found.push(at - 1);
    if (bits & 1) found.push(at);
  }
  return found;
}
