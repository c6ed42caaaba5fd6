/** What a file's own bytes say about it. The format is told by the bytes, since names on old disks lie. */
import { codeOf, isFailure } from '../domain/failure.js';
import { combined, type Facts, keywordsOf, mended, namesOfPeople } from './metadata/facts.js';
import {
  type Format,
  formatOf,
  kindOfTiff,
  longestSideInHeif,
  orientationOfHeif,
} from './metadata/formats.js';
import { commentsInJpeg } from './metadata/jpeg.js';
import { type Content, MOST_READ_BYTES, OpenFile } from './metadata/open-file.js';
import type { Tracer } from './metadata/traces.js';
import { isTrack, namesLatitude, positionsInWorkbook } from './metadata/tracks.js';
import { yieldToEventLoop } from './yield.js';

const PICTURES: Format[] = ['tiff', 'picture', 'heif', 'rare_picture'];
/** ExifTool only appends to a PDF, so the position would stay in it, out of sight. */
const CLEANABLE: Format[] = ['jpeg', 'png', 'tiff', 'picture', 'heif', 'quicktime'];
/** The marks of a JPEG that carries more pictures, or a video, after its own. */
const MORE_IN_JPEG = ['MPF\0', 'MotionPhoto', 'MicroVideo', 'HasExtendedXMP'];
const TAIL_BYTES = 64 * 1024;
/** No camera that writes RAW has fewer pixels. */
const LEAST_RAW_SIDE = 1500;
/** A photo in a docx in a zip. */
const DEEPEST_ARCHIVE = 2;

let parsers: ReturnType<typeof loadParsers> | undefined;

function loadParsers(): Promise<
  [typeof import('./metadata/picture.js'), typeof import('./metadata/traces.js')]
> {
  return Promise.all([import('./metadata/picture.js'), import('./metadata/traces.js')]);
}

interface Reading {
  name: string;
  isThorough: boolean;
  /** How many archives it lies in. */
  depth: number;
}

/**
 * It reads where the format keeps its tags, and both ends of the file; with `isThorough`, every byte of a format that it knows.
 * A damaged file is `isUnread`. Only a fault of the disk is thrown.
 */
export async function readEmbedded(
  location: string | Buffer,
  name: string,
  isThorough = false,
): Promise<Facts> {
  await yieldToEventLoop();
  const file = new OpenFile(location);
  try {
    return await factsOf(file, { name, isThorough, depth: 0 });
  } finally {
    file.close();
  }
}

async function factsOf(file: Content, reading: Reading): Promise<Facts> {
  const format = formatOf(file);
  if (format === 'closed') return { isUnread: true };
  if (format === 'zip' || format === 'gzip') return factsOfArchive(file, format, reading);
  if (format === 'other' && isTrack(file, reading.name)) return { hasPosition: true };

  const [, { Tracer }] = await (parsers ??= loadParsers());
  const tracer = new Tracer(file);
  const facts = await tagsOf(file, format, tracer, reading).catch(asUnread);
  const kind = format === 'tiff' ? kindOfTiff(file, reading.name) : 'plain';
  if (kind === 'map') facts.hasPosition = true;
  if (kind === 'raw') facts.leastSide = LEAST_RAW_SIDE;
  if (format === 'heif')
    Object.assign(facts, { leastSide: longestSideInHeif(file), orientation: orientationOfHeif(file) });
  if (kind === 'plain' && CLEANABLE.includes(format)) facts.isCleanable = true;

  if (format === 'jpeg' && !facts.isUnread) tracer.skipFirstTags();
  const goesOn = lookAtEnds(file, tracer) && format === 'jpeg';
  const isSmall = file.size <= MOST_READ_BYTES;
  const holdsPhotos = format === 'pdf' || format === 'container';
  const mayHideMore = holdsPhotos || reading.isThorough || (isSmall && (goesOn || facts.isUnread));
  // Cleaning takes out all the rest too.
  const isSettled = facts.hasPosition && facts.isCleanable;
  if (format === 'other' ? isSmall : mayHideMore && !isSettled) await tracer.lookEverywhere();
  return combined([facts, tracer.facts()]);
}

async function tagsOf(file: Content, format: Format, tracer: Tracer, { depth }: Reading): Promise<Facts> {
  const [{ readPicture }, { tracesInPng }] = await (parsers ??= loadParsers());
  if (format === 'png') {
    // First, since it refuses texts that would fill the memory.
    const inTexts = tracesInPng(file);
    return combined([await readPicture(file), inTexts]);
  }
  if (format === 'jpeg') {
    const remarks = commentsInJpeg(file.head).map((bytes) => mended(bytes.toString('latin1')));
    return combined([await readPicture(file), { remarks }]);
  }
  if (PICTURES.includes(format)) return readPicture(file);
  if (format === 'container') return namesLatitude(file) ? positionsInWorkbook(file) : {};
  if (format === 'quicktime' || format === 'recording')
    return (await import('./metadata/recording.js')).readRecording(file, tracer);
  return format === 'pdf' && depth === 0 ? (await import('./metadata/pdf.js')).readPdf(file) : {};
}

/** The secrets and marks of the files inside. Their titles and dates are not the archive's. */
async function factsOfArchive(file: Content, format: 'zip' | 'gzip', reading: Reading): Promise<Facts> {
  if (reading.depth > DEEPEST_ARCHIVE) return { isUnread: true };
  const [[, { Tracer }], { piecesIn }] = await Promise.all([
    (parsers ??= loadParsers()),
    import('./metadata/archive.js'),
  ]);
  const found: Facts = {};
  let mayListPlaces = false;
  const [people, keywords] = [new Set<string>(), new Set<string>()];
  try {
    for await (const { name, content, isWhole } of piecesIn(file, format)) {
      // Of a file too large to hold, only the traces are looked for. Those of a packed one cannot be seen.
      const isPacked = ['zip', 'gzip', 'closed'].includes(formatOf(content));
      const inner = isWhole
        ? await factsOf(content, { ...reading, name, depth: reading.depth + 1 })
        : combined([Tracer.factsIn(content), { isUnread: isPacked, hasPosition: isTrack(content, name) }]);
      found.hasPosition ||= inner.hasPosition;
      found.isUnread ||= inner.isUnread;
      mayListPlaces ||= namesLatitude(content, name);
      for (const person of namesOfPeople(inner)) people.add(person);
      for (const keyword of keywordsOf(inner)) keywords.add(keyword);
      await yieldToEventLoop();
    }
    if (mayListPlaces && !found.hasPosition) Object.assign(found, await positionsInWorkbook(file));
  } catch (error) {
    Object.assign(found, asUnread(error));
  }
  return { ...found, people: [...people], tagPaths: [...keywords] };
}

function asUnread(error: unknown): Facts {
  if (isFailure(error) || /^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
  return { isUnread: true };
}

/** True unless it ends as a JPEG does, with no sign of a second picture. */
function lookAtEnds(file: Content, tracer: Tracer): boolean {
  tracer.look(file.head, 0);
  if (file.size === file.head.length) return false;
  const start = file.size - TAIL_BYTES;
  const tail = file.read(start, TAIL_BYTES);
  tracer.look(tail, start);
  // Some cameras pad the file with zeros.
  const last = tail.findLastIndex((byte) => byte !== 0);
  const endsAsJpeg = last < 0 || (tail[last] === 0xd9 && tail[last - 1] === 0xff);
  return !endsAsJpeg || MORE_IN_JPEG.some((mark) => file.head.includes(mark));
}
