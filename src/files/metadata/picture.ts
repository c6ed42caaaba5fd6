/** Finds a picture's tags with exifreader. `picture-tags.ts` says what they mean. */
import { DOMParser } from '@xmldom/xmldom';
import ExifReader, { type ExpandedTags } from 'exifreader';
import { isObject } from '../../domain/json.js';
import { combined, type Facts } from './facts.js';
import { type OpenFile, PagedView } from './open-file.js';
import { factsIn } from './picture-tags.js';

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
  // Left alone, it looks for this package at run time, which a bundle does not have.
  domParser: new DOMParser({ onError: () => undefined }),
} as const;

export async function readPicture(file: OpenFile): Promise<Facts> {
  const { head, size } = file;
  const start = head.toString('latin1', 0, 12);
  if (BIG_TIFF.test(start) || size > LARGEST_BYTES) return { isUnread: true };
  if (LISTED_FIRST.test(start)) {
    const tags = await tagsIn(new DataView(head.buffer, 0, head.length), false);
    if (tags?.metadataRange?.complete) return factsIn(tags);
    // It ends among its tags.
    if (tags && head.length === size) return { ...factsIn(tags), isUnread: !head.includes(JPEG_END, -2) };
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
