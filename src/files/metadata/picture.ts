/** Finds a picture's tags with exifreader, and says what they mean. */
import { isUtf8 } from 'node:buffer';
import { DOMParser } from '@xmldom/xmldom';
import ExifReader, { type ExpandedTags } from 'exifreader';
import iconv from 'iconv-lite';
import { isList, isObject, type JsonObject, numberOf } from '../../domain/json.js';
import { combined, type Facts, meaningful, pastDate, positionAt } from './facts.js';
import { type Content, MOST_HELD_BYTES, PagedView } from './open-file.js';

/** TIFF's own limit. */
const LARGEST_BYTES = 2 ** 32 - 1;
const JPEG = /^\xff\xd8/;
const JPEG_END = Buffer.from([0xff, 0xd9]);
const PNG = /^\x89PNG/;
/** Their tags are listed at the start, so the head tells whether it holds them all. */
const LISTED_FIRST = /^\xff\xd8|^....ftyp/s;
/** Olympus and Panasonic RAW: TIFF under another number. */
const RENAMED_TIFF = /^II(?:R[OS]|U\0)/;
const BIG_TIFF = /^II\+\0|^MM\0\+/;

const OPTIONS = {
  expanded: true,
  includeOffsets: true,
  includeTags: { exif: true, iptc: true, xmp: true, gps: true, pngText: true },
  decompress: { maxDecompressedSize: MOST_HELD_BYTES },
  // Left alone, it looks for this package at run time, which a bundle does not have.
  domParser: new DOMParser({ onError: () => undefined }),
} as const;

export async function readPicture(file: Content): Promise<Facts> {
  const { head, size } = file;
  const start = head.toString('latin1', 0, 12);
  if (BIG_TIFF.test(start) || size > LARGEST_BYTES) return { isUnread: true };
  if (LISTED_FIRST.test(start)) {
    const tags = await tagsIn(new DataView(head.buffer, 0, head.length), false);
    if (tags?.metadataRange?.complete) return factsIn(tags);
    // It ends among its tags.
    if (tags?.metadataRange && head.length === size)
      return { ...factsIn(tags), isUnread: !head.includes(JPEG_END, -2) };
    if (JPEG.test(start) && head.length === size) return {};
  }

  const view = new PagedView(file);
  view.load(0, head.length);
  if (RENAMED_TIFF.test(start)) view.setUint16(2, 42, true);
  let tags = await tagsIn(view, PNG.test(start));
  // It copies some blocks without looking at each byte, so those are loaded for a second pass.
  const blocks = tags?.metadataRange?.blocks.filter(({ type }) => type !== 'mpfImage') ?? [];
  if (blocks.filter(({ start: at, end }) => view.load(at, end - at)).length > 0)
    tags = await tagsIn(view, PNG.test(start));
  return combined([tags ? factsIn(tags) : {}, { isUnread: view.isCutShort }]);
}

/** `undefined` for a format that it does not know. Only PNG has compressed tags, which must be awaited. */
async function tagsIn(view: DataView, isCompressed: boolean): Promise<ExpandedTags | undefined> {
  try {
    return isCompressed
      ? await ExifReader.loadView(view, { ...OPTIONS, async: true })
      : ExifReader.loadView(view, OPTIONS);
  } catch (error) {
    if (error instanceof ExifReader.errors.MetadataMissingError) return {};
    if (error instanceof Error && error.message === 'Invalid image format') return undefined;
    throw error;
  }
}

/** exifreader takes no bare XMP, so the packet goes to it as the only chunk of a WebP. */
export function readXmp(packet: Buffer): Facts {
  const header = Buffer.from('RIFF\0\0\0\0WEBPXMP \0\0\0\0', 'latin1');
  header.writeUInt32LE(packet.length + 12, 4);
  header.writeUInt32LE(packet.length, 16);
  const tags = ExifReader.load(Buffer.concat([header, packet, Buffer.alloc(1)]), OPTIONS);
  return factsIn(tags);
}

/** Whether an EXIF block holds a position. Canon's CR3 keeps the GPS directory as a block of its own. */
export function exifHasPosition(block: Buffer, isGpsDirectory: boolean): boolean {
  try {
    const tags = ExifReader.load(block, { ...OPTIONS, includeUnknown: isGpsDirectory });
    if (!isGpsDirectory) return factsIn(tags).hasPosition === true;
    const latitude = Object.values(tags.exif ?? {})
      .filter(isObject)
      .find(({ id }) => id === 2)?.value;
    return Array.isArray(latitude) && latitude.some((part) => Array.isArray(part) && part[0] !== 0);
  } catch {
    // Four bytes of a picture that happen to look like EXIF.
    return false;
  }
}

/** EXIF's number for how a picture is to be turned. */
export function orientationOf(bytes: Buffer): number | undefined {
  try {
    return ExifReader.load(bytes, { ...OPTIONS, includeTags: { exif: ['Orientation'] } }).exif?.Orientation
      ?.value;
  } catch {
    return undefined;
  }
}

/** The small JPEG that a camera puts among the tags, and the size of the whole picture. */
export function previewOf(bytes: Buffer): { bytes: Buffer; width: number; height: number } | undefined {
  try {
    const { Thumbnail, file } = ExifReader.load(bytes, {
      ...OPTIONS,
      includeTags: { file: true, thumbnail: true },
    });
    const [width, height] = [file?.['Image Width']?.value ?? 0, file?.['Image Height']?.value ?? 0];
    return Thumbnail?.image && { bytes: Buffer.from(Thumbnail.image as ArrayBuffer), width, height };
  } catch {
    return undefined;
  }
}

/** Lists of the people pictured: IPTC's and iView's. */
const NAME_TAGS = ['PersonInImage', 'People'];
/** Where IPTC, the Metadata Working Group, ACDSee and Microsoft mark faces. Phones mark them too, with no name. */
const FACE_TAGS = ['PersonInImageWDetails', 'ImageRegion', 'Regions', 'RegionInfo'];
const NAME_OF_FACE = /^(?:Name|PersonName|PersonDisplayName|PersonInImage)$/;
/** Keywords with their parents: Lightroom, digiKam, Microsoft and MediaPro. */
const TREE_TAGS = ['hierarchicalSubject', 'TagsList', 'LastKeywordXMP', 'CatalogSets'];
const USER_COMMENT_HEADER = 8;

/** What XMP, IPTC, Windows and EXIF tags say, in that order of trust. */
function factsIn({ xmp, iptc, exif, pngText, gps }: ExpandedTags): Facts {
  const groups: [unknown, (tags: JsonObject) => Facts][] = [
    [xmp, fromXmp],
    [iptc, fromIptc],
    [exif, fromWindows],
    [exif, fromExif],
    [pngText, fromPng],
  ];
  return combined([
    positionAt(gps?.Latitude, gps?.Longitude),
    ...groups.flatMap(([tags, read]) => (isObject(tags) ? read(tags) : [])),
  ]);
}

function fromXmp(tags: JsonObject): Facts {
  const all = (name: string): string[] => leavesOf(tags[name]);
  const first = (...names: string[]): string | undefined => names.flatMap(all).map(meaningful).find(Boolean);
  const [latitude, longitude] = ['GPSLatitude', 'GPSLongitude'].map((name) => degreesOf(all(name)[0]));
  return {
    title: first('title', 'Headline'),
    description: first('description'),
    author: names(all('creator')),
    rights: first('rights', 'UsageTerms'),
    date: ['DateCreated', 'DateTimeOriginal'].flatMap(all).map(pastDate).find(Boolean),
    fileDate: pastDate(all('CreateDate')[0]),
    remarks: ['description', 'Instructions', 'UserComment', 'Notes'].flatMap(all),
    tags: all('subject'),
    tagPaths: TREE_TAGS.flatMap(all),
    people: [...NAME_TAGS.flatMap(all), ...FACE_TAGS.flatMap((name) => namesOfFaces(tags[name]))],
    ...positionAt(latitude, longitude),
  };
}

/** Every text in an XMP value, however deep, with the default language first. */
function leavesOf(node: unknown): string[] {
  if (typeof node === 'string') return [node];
  const isDefault = (each: unknown): number =>
    Number(isObject(each) && isObject(each.attributes) && each.attributes.lang === 'x-default');
  if (isList(node)) return node.toSorted((one, other) => isDefault(other) - isDefault(one)).flatMap(leavesOf);
  if (!isObject(node)) return [];
  return 'value' in node ? leavesOf(node.value) : Object.values(node).flatMap(leavesOf);
}

function namesOfFaces(node: unknown): string[] {
  if (!isList(node) && !isObject(node)) return [];
  return Object.entries(node).flatMap(([key, inner]) =>
    NAME_OF_FACE.test(key) ? leavesOf(inner) : namesOfFaces(inner),
  );
}

/** `22,54.384S`, `22,54,23S` or `-22.9064`. */
function degreesOf(text = ''): number {
  const size = text.split(',').reduce((sum, part, at) => sum + parseFloat(part) / 60 ** at, 0);
  return /[SW]$/i.test(text) ? -size : size;
}

function fromIptc(tags: JsonObject): Facts {
  const all = (name: string): string[] => shown(tags[name]);
  return {
    title: [...all('Object Name'), ...all('Headline')].map(meaningful).find(Boolean),
    description: meaningful(all('Caption/Abstract')[0]),
    author: names(all('By-line')),
    rights: meaningful(all('Copyright Notice')[0]),
    // An unknown month or day is written as 00.
    date: pastDate(all('Date Created')[0]?.replace(/(?:-00)+$/, '')),
    remarks: ['Caption/Abstract', 'Special Instructions'].flatMap(all),
    tags: all('Keywords'),
  };
}

function fromWindows(tags: JsonObject): Facts {
  const text = (name: string): string | undefined => meaningful(shown(tags[name])[0]);
  return {
    title: text('XPTitle'),
    description: text('XPComment') ?? text('XPSubject'),
    remarks: ['XPComment', 'XPSubject'].flatMap((name) => text(name) ?? []),
    author: text('XPAuthor'),
    tags: shown(tags.XPKeywords).flatMap((list) => list.split(';')),
  };
}

function fromExif(tags: JsonObject): Facts {
  const raw = (name: string): string | undefined => shown(tags[name])[0]?.trim();
  const camera = [raw('Make'), raw('Model'), raw('Software'), `${raw('Make')} ${raw('Model')}`];
  const typed = (text: string | undefined): string | undefined =>
    camera.includes(text) ? undefined : meaningful(text);
  const comment = userComment(tags.UserComment);
  const hasDegrees = (name: string): boolean => Number(raw(name)) > 0;
  return {
    description: typed(raw('ImageDescription')) ?? typed(readsAsProse(comment) ? comment : undefined),
    remarks: [typed(raw('ImageDescription')) ?? [], comment || []].flat(),
    author: typed(raw('Artist')),
    rights: typed(raw('Copyright')?.replace(/^\[None\]; |; \[None\]$/g, '')),
    date: pastDate(raw('DateTimeOriginal')),
    fileDate: pastDate(raw('DateTimeDigitized')),
    orientation: isObject(tags.Orientation) ? numberOf(tags.Orientation.value) : undefined,
    hasPosition: ['GPSLatitude', 'GPSLongitude', 'GPSDestLatitude', 'GPSDestLongitude'].some(hasDegrees),
  };
}

function userComment(tag: unknown): string {
  if (!isObject(tag) || !isList(tag.value)) return '';
  const bytes = Buffer.from(tag.value.map(Number));
  if (!/^(?:ASCII|UNICODE)\0/.test(bytes.toString('latin1', 0, USER_COMMENT_HEADER))) return '';
  const comment = bytes.subarray(USER_COMMENT_HEADER);
  // Under "ASCII", programs write accents too.
  const encoding = bytes.includes('UNICODE\0') ? 'utf-16' : isUtf8(comment) ? 'utf-8' : 'windows-1252';
  return iconv.decode(comment, encoding).replaceAll('\0', '').trim();
}

/** Phones keep their settings in the comment, as `key: value;` or `key=value`. */
function readsAsProse(text: string): boolean {
  return /^[\p{L}\p{N}\s.,!?'’"“”()–-]+$/u.test(text) && /\p{Ll}{2} \p{L}/u.test(text);
}

function fromPng(tags: JsonObject): Facts {
  const text = (name: string): string | undefined => meaningful(shown(tags[name])[0]);
  return {
    title: text('Title'),
    description: text('Description'),
    remarks: shown(tags.Comment),
    author: text('Author'),
    rights: text('Copyright'),
  };
}

/** A tag that may be repeated, as exifreader words it. */
function shown(tag: unknown): string[] {
  return [tag].flat().flatMap((each) => (isObject(each) ? String(each.description) : []));
}

function names(people: string[]): string | undefined {
  return people.flatMap((name) => meaningful(name) ?? []).join('; ') || undefined;
}
