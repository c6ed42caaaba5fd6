/** What a file's own bytes say about it. The format is told by the bytes, since names on old disks lie. */
import { codeOf, isFailure } from '../domain/failure.js';
import { typeByName } from './media-type.js';
import { combined, type Facts } from './metadata/facts.js';
import { MOST_READ_BYTES, OpenFile } from './metadata/open-file.js';
import type { Tracer } from './metadata/traces.js';
import { yieldToEventLoop } from './yield.js';

/* eslint-disable no-control-regex -- these are the first bytes of binary formats */
const PICTURE =
  /^(?:\xff\xd8\xff|\x89PNG|GIF8|II[*+U]\0|IIR[OS]|MM\0[*+]|RIFF....WEBP|....ftyp(?:hei[cxms]|hev[cx]|m[is]f1|avi[fs])|\0\0\0\x0cJXL )/s;
const RECORDING =
  /^(?:....(?:ftyp(?!crx)|moov|mdat|wide)|\x1aE\xdf\xa3|RIFF....(?:AVI |WAVE)|OggS|fLaC|ID3[\x02-\x04]|FLV\x01|0&\xb2u)/s;
const CLEANABLE =
  /^(?:\xff\xd8\xff|\x89PNG|GIF8|II\*\0|MM\0\*|RIFF....WEBP|....(?:ftyp(?!crx)|moov|mdat|wide))/s;
/* eslint-enable no-control-regex */
const RAW = /\.(?:cr[23w]|nef|nrw|arw|sr[2f]|orf|rw2|raf|pef|srw|dng|3fr|erf|mef|iiq)$/i;
/** No parser of ours reads them, but they may hold XMP or a photo with its EXIF. */
const CONTAINER = /^(?:%PDF-|8BPS|FUJIFILM|....ftypcrx)/s;
/** Made to hold positions. GeoJSON is not among them: it is a map layer, published as such. */
const TRACK = /\.(?:gpx|km[lz]|tcx|fit|nmea)$/i;
const TEXT_SIDECAR = /\.(?:xmp|json|srt|vtt|ass|xml|aae|ini|pp3|dop)$/i;
/** The marks of a JPEG that carries more pictures, or a video, after its own. */
const MORE_IN_JPEG = ['MPF\0', 'MotionPhoto', 'MicroVideo', 'HasExtendedXMP'];
const TAIL_BYTES = 64 * 1024;

let parsers: ReturnType<typeof loadParsers> | undefined;

function loadParsers(): Promise<
  [typeof import('./metadata/picture.js'), typeof import('./metadata/traces.js')]
> {
  return Promise.all([import('./metadata/picture.js'), import('./metadata/traces.js')]);
}

/**
 * It reads where the format keeps its tags, and both ends of the file; with `isThorough`, every byte.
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
    const facts = await factsOf(file, name, isThorough);
    if (CLEANABLE.test(file.head.toString('latin1', 0, 16)) && !RAW.test(name)) facts.isCleanable = true;
    return facts;
  } finally {
    file.close();
  }
}

async function factsOf(file: OpenFile, name: string, isThorough: boolean): Promise<Facts> {
  if (TRACK.test(name)) return { hasPosition: true };
  const format = formatOf(file, name);
  if (!format) return {};
  const [{ readPicture }, { Tracer }] = await (parsers ??= loadParsers());
  const tracer = new Tracer(file);

  let facts: Facts = {};
  try {
    if (format === 'picture') facts = await readPicture(file);
    if (format === 'recording')
      facts = await (await import('./metadata/recording.js')).readRecording(file, tracer);
  } catch (error) {
    if (isFailure(error) || /^E[A-Z]+$/.test(codeOf(error) ?? '')) throw error;
    facts = { isUnread: true };
  }
  if (facts.hasPosition) return facts;

  if (isJpeg(file) && !facts.isUnread) tracer.skipFirstExif();
  const mayHideMore = lookAtEnds(file, tracer) || format === 'other' || facts.isUnread;
  if (!tracer.hasPosition && (isThorough || (mayHideMore && file.size <= MOST_READ_BYTES)))
    await tracer.lookEverywhere();
  return combined([facts, { hasPosition: tracer.hasPosition, isUnread: tracer.isOverwhelmed }]);
}

function formatOf({ head }: OpenFile, name: string): 'picture' | 'recording' | 'other' | undefined {
  const start = head.toString('latin1', 0, 16);
  if (PICTURE.test(start)) return 'picture';
  if (CONTAINER.test(start)) return 'other';
  const type = typeByName(name);
  if (RECORDING.test(start) || type === 'video' || type === 'audio') return 'recording';
  return type === 'imagem' || TEXT_SIDECAR.test(name) ? 'other' : undefined;
}

function isJpeg({ head }: OpenFile): boolean {
  return head[0] === 0xff && head[1] === 0xd8;
}

/** True for a JPEG that goes on after its picture. */
function lookAtEnds(file: OpenFile, tracer: Tracer): boolean {
  tracer.look(file.head, 0);
  if (file.size === file.head.length) return false;
  const start = file.size - TAIL_BYTES;
  const tail = file.read(start, TAIL_BYTES);
  tracer.look(tail, start);
  // Some cameras pad the file with zeros.
  const last = tail.findLastIndex((byte) => byte !== 0);
  const endsAsJpeg = last < 0 || (tail[last] === 0xd9 && tail[last - 1] === 0xff);
  return isJpeg(file) && (!endsAsJpeg || MORE_IN_JPEG.some((mark) => file.head.includes(mark)));
}
