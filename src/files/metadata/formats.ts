/** Tells a file's format by its first bytes, so that each reader gets only what it knows. */
import type { Content } from './open-file.js';

/* eslint-disable no-control-regex -- these are the first bytes of binary formats */
const FORMATS = [
  ['jpeg', /^\xff\xd8\xff/],
  ['png', /^\x89PNG/],
  ['tiff', /^(?:II\*\0|MM\0\*)/],
  ['picture', /^(?:GIF8|RIFF....WEBP)/s],
  ['heif', /^....ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])/s],
  // BigTIFF, Olympus and Panasonic RAW, and JPEG XL.
  ['rare_picture', /^(?:II[+U]\0|IIR[OS]|MM\0\+|\0\0\0\x0cJXL )/],
  ['pdf', /^.{0,100}%PDF-\d/s],
  // They may hold XMP or whole photos: Photoshop, Fuji and Canon RAW, old Office, PostScript and tar.
  ['container', /^(?:8BPS|FUJIFILM|....ftypcrx|\xd0\xcf\x11\xe0|%!PS|\xc5\xd0\xd3\xc6|.{257}ustar)/s],
  ['quicktime', /^(?:....ftyp|[^ -~]...(?:moov|mdat|wide|free|skip|pnot)|....mdat)/s],
  [
    'recording',
    /^(?:\x1aE\xdf\xa3|(?:RIFF|RF64)....(?:AVI |WAVE|CDXA)|FORM....AIF|OggS|fLaC|ID3[\x02-\x04])/s,
  ],
  [
    'recording',
    /^(?:FLV\x01|0&\xb2u|#!AMR|\.RMF|\.snd|MAC |wvpk|caff\0|riff\.|\x06\x0e\+4|\x1f\x07\0|\x0bw)/,
  ],
  // MPEG: sound, a program stream and a transport stream. FF FE starts a text in UTF-16.
  ['recording', /^(?:\xff[\xe2-\xfd]|\0\0\x01[\xb3\xba]|G.{187}G.{187}G|.{4}G.{191}G.{191}G)/s],
  ['zip', /^PK\x03\x04/],
  ['gzip', /^\x1f\x8b\x08/],
  // 7-Zip, RAR, xz, bzip2 and Zstandard. No reader of ours opens them.
  ['closed', /^(?:7z\xbc\xaf|Rar!\x1a|\xfd7zXZ|BZh\d1AY|\(\xb5\/\xfd)/],
] as const;
/* eslint-enable no-control-regex */
const SIGNATURE_BYTES = 400;

export type Format = (typeof FORMATS)[number][0] | 'other';

export function formatOf({ head }: Pick<Content, 'head'>): Format {
  const start = head.toString('latin1', 0, SIGNATURE_BYTES);
  return FORMATS.find(([, pattern]) => pattern.test(start))?.[0] ?? 'other';
}

/** SubIFDs, CFAPattern, DNGVersion and DNGPrivateData. */
const RAW_TAGS = [0x14a, 0x828e, 0xc612, 0xc634];
/** ModelTiepoint and ModelTransformation. */
const MAP_TAGS = [0x8482, 0x85d8];
const RAW_NAME = /\.(?:cr2|nef|nrw|arw|sr[2f]|pef|srw|dng|3fr|erf|mef|iiq)$/i;

/** Most RAW files and georeferenced maps are TIFF too. The tags of the first directory tell them apart. */
export function kindOfTiff(file: Content, name: string): 'plain' | 'raw' | 'map' {
  const numberAt = (bytes: Buffer, at: number, length: number): number =>
    at + length > bytes.length ? 0 : bytes[file.head[0] === 0x49 ? 'readUIntLE' : 'readUIntBE'](at, length);
  const directory = file.read(numberAt(file.head, 4, 4), 12 * 1024);
  const count = Math.min(numberAt(directory, 0, 2), 1024);
  const tags = Array.from({ length: count }, (_, index) => numberAt(directory, 2 + 12 * index, 2));
  if (MAP_TAGS.some((tag) => tags.includes(tag))) return 'map';
  const isCanon = file.head.toString('latin1', 8, 10) === 'CR';
  return isCanon || RAW_NAME.test(name) || RAW_TAGS.some((tag) => tags.includes(tag)) ? 'raw' : 'plain';
}

/** EXIF's number for a HEIF's quarter turns to the left: alone, then mirrored top to bottom, then left to right. */
const HEIF_ORIENTATIONS = [
  [1, 4, 2],
  [8, 5, 7],
  [3, 2, 4],
  [6, 7, 5],
];

/** A HEIF is turned by boxes of its own, which EXIF only repeats. */
export function orientationOfHeif({ head }: Content): number | undefined {
  const valueOf = (box: string): number | undefined => {
    const at = head.indexOf(`\0\0\0\x09${box}`);
    return at < 0 ? undefined : head[at + 8];
  };
  const [turns = 0, mirror] = [valueOf('irot'), valueOf('imir')];
  return HEIF_ORIENTATIONS[turns & 3]?.[mirror === undefined ? 0 : 1 + (mirror & 1)];
}

/** A HEIF lists the size of each of its tiles, and of the whole. */
export function longestSideInHeif({ head }: Content): number {
  const sizes = head.toString('latin1').matchAll(/\0\0\0\x14ispe\0{4}.{8}/gs); // eslint-disable-line no-control-regex
  return Math.max(
    0,
    ...Array.from(sizes).flatMap(({ index }) => [12, 16].map((at) => head.readUInt32BE(index + at))),
  );
}
