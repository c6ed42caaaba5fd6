/**
 * Positions where no parser looks: a video inside a photo, a second picture after the first, a RAW file's preview,
 * XMP in a video, a camera's own track, the text of a sidecar. It finds them by their marks in the bytes.
 */
import { blocksOf } from '../blocks.js';
import type { OpenFile } from './open-file.js';
import { exifHasPosition } from './picture.js';

/** EXIF in a JPEG cannot be longer. */
const EXIF_BYTES = 64 * 1024;
/** How far before and after its mark a position is looked for. */
const MARGIN = 300;
const MOST_EXIF_BLOCKS = 2000;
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
    ['ISO6709', String.raw`location\.ISO6709[^]*data\0\0\0\x01[^]{4}[+-](?![0.]+[+-][0.]+[+/-])\d\d`],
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

/** Looks through the parts of one file that it is shown. */
export class Tracer {
  hasPosition = false;
  /** There were more EXIF blocks than any camera writes. */
  isOverwhelmed = false;
  /** Where the first XMP packet starts. */
  xmpAt: number | undefined;
  readonly #seen = new Set<number>();

  constructor(private readonly file: OpenFile) {}

  /** A JPEG's own EXIF, which has been read already. */
  skipFirstExif(): void {
    const at = this.file.head.indexOf('Exif\0\0');
    if (at >= 0) this.#seen.add(at + 6);
  }

  /** `bytes` are the file's, from `start`. */
  look(bytes: Buffer, start: number): void {
    if (this.xmpAt === undefined && bytes.includes(XMP_START)) this.xmpAt = start + bytes.indexOf(XMP_START);
    this.hasPosition ||=
      TRACES.some(({ mark, pattern }) =>
        someAt(bytes, mark, (at) => pattern.test(this.#around(bytes, at, start))),
      ) ||
      EXIF_MARKS.some((mark) => someAt(bytes, mark, (at) => this.#exifHolds(start + at))) ||
      BASE64_MARKS.some(({ mark, lead }) =>
        someAt(bytes, mark, (at) => this.#base64Holds(start + at - lead)),
      );
  }

  async lookEverywhere(): Promise<void> {
    let start = 0;
    for await (const block of blocksOf(this.file.location)) {
      this.look(block, start);
      start += block.length;
      // A mark may lie across two blocks.
      const seam = Math.max(0, start - MARGIN);
      this.look(this.file.read(seam, 2 * MARGIN), seam);
      if (this.hasPosition) return;
    }
  }

  #around(bytes: Buffer, at: number, start: number): string {
    return at >= MARGIN && at + MARGIN <= bytes.length
      ? bytes.toString('latin1', at - MARGIN, at + MARGIN)
      : this.file.read(Math.max(0, start + at - MARGIN), 2 * MARGIN).toString('latin1');
  }

  #exifHolds(at: number): boolean {
    if (!this.#isNew(at)) return false;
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
    if (at < 4 || this.#seen.has(at)) return false;
    this.isOverwhelmed = this.#seen.size >= MOST_EXIF_BLOCKS;
    if (!this.isOverwhelmed) this.#seen.add(at);
    return !this.isOverwhelmed;
  }
}

function someAt(bytes: Buffer, mark: Buffer, holds: (at: number) => boolean): boolean {
  for (let at = bytes.indexOf(mark); at >= 0; at = bytes.indexOf(mark, at + mark.length)) {
    if (holds(at)) return true;
  }
  return false;
}
