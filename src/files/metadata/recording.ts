/** The tags and codecs of video and sound, from MediaInfo. */
import mediaInfoFactory, { type MediaInfo } from 'mediainfo.js';
import { isList, isObject, type JsonObject, parseJson, textOf } from '../../domain/json.js';
import { parseTags } from '../../domain/lists.js';
import { combined, type Facts, localDay, meaningful, pastDate, positionAt } from './facts.js';
import { type Content, MOST_READ_BYTES } from './open-file.js';
import type { Tracer } from './traces.js';

/** Until it knows the format, MediaInfo keeps a copy of the bytes for each of its many parsers. */
const UNRECOGNISED_BYTES = 512 * 1024;
const ID3_HEADER = 10;
const MOST_HEAP_BYTES = 64 * 1024 * 1024;
/** Tracks in which action cameras and drones log where they go. */
const TELEMETRY = /^(?:gpmd|camm|djmd)$/;
const PLAYED_VIDEO = /^(?:AVC|VP8|VP9|AV1)$/;
const PLAYED_SOUND = /^(?:AAC|MPEG Audio|Opus|Vorbis|FLAC)$/;

/** It takes a while to start, and reads one file at a time. */
let reader: Promise<MediaInfo<'JSON'>> | undefined;
let turn: Promise<unknown> = Promise.resolve();

export function readRecording(file: Content, tracer: Tracer): Promise<Facts> {
  const reading = turn.then(() => read(file, tracer));
  // A file that broke it may have left its memory in any state.
  turn = reading.catch(() => (reader = undefined));
  return reading;
}

async function read(file: Content, tracer: Tracer): Promise<Facts> {
  const mediaInfo = await (reader ??= mediaInfoFactory({ format: 'JSON' }));
  let given = 0;
  let recognisedBy = UNRECOGNISED_BYTES;
  const shown = withShortId3(file, tracer);
  let isStopped = false;
  const report = await mediaInfo.analyzeData(shown.size, (length, start) => {
    if (given >= recognisedBy && mediaInfo.inform().includes('"Format":')) recognisedBy = Infinity;
    isStopped = given >= Math.min(recognisedBy, MOST_READ_BYTES) || heapOf(mediaInfo) > MOST_HEAP_BYTES;
    const bytes = shown.read(start, isStopped ? 0 : length);
    given += bytes.length;
    if (shown === file) tracer.look(bytes, start);
    return bytes;
  });
  // Its memory never shrinks.
  if (heapOf(mediaInfo) > MOST_HEAP_BYTES) reader = undefined;
  const json = parseJson(report);
  const listed = isObject(json) && isObject(json.media) && json.media.track;
  if (!isList(listed)) return { isUnread: true };
  const tracks = listed.filter(isObject);
  const tags = tracks.map(tagsOf);
  const isCutOff = tags[0]?.get('istruncated') === 'Yes';
  return combined([
    tracer.firstXmp(),
    // Ogg keeps the tags of a video with its tracks. The titles of other tracks are their handlers' names.
    ...tags.slice(0, tags[0]?.get('format') === 'Ogg' ? undefined : 1).map((each) => described(each, file)),
    ...tags.map(positionInTags),
    {
      isUnplayable: tracks.some((track) => !isPlayed(track, tags[0]?.get('format'))),
      isUnread: isStopped || isCutOff,
    },
  ]);
}

/**
 * MediaInfo needs fifty times the size of the tag before an MP3's sound. A large one holds a cover, which comes
 * after the words: so it gets only the start of the tag, and the tracer gets all of it.
 */
function withShortId3(file: Content, tracer: Tracer): Pick<Content, 'size' | 'read'> {
  const { head } = file;
  // Each byte of the size has seven bits.
  const tagEnd = ID3_HEADER + head.subarray(6, ID3_HEADER).reduce((size, byte) => size * 128 + byte, 0);
  if (head.toString('latin1', 0, 3) !== 'ID3' || tagEnd <= 2 * head.length || tagEnd > file.size) return file;
  tracer.lookBefore(tagEnd);
  const short = Buffer.from(head);
  for (const place of [0, 1, 2, 3]) short[9 - place] = ((short.length - ID3_HEADER) >> (7 * place)) & 0x7f;
  const skipped = tagEnd - short.length;
  return {
    size: file.size - skipped,
    read: (start, length) =>
      start < short.length ? short.subarray(start, start + length) : file.read(start + skipped, length),
  };
}

function heapOf(mediaInfo: MediaInfo<'JSON'>): number {
  return (mediaInfo as unknown as { mediainfoModule: { HEAPU8: Uint8Array } }).mediainfoModule.HEAPU8.length;
}

/** By lower-case name, with those that MediaInfo does not know. */
function tagsOf(track: JsonObject): Map<string, string> {
  const entries = Object.entries({ ...(isObject(track.extra) && track.extra), ...track });
  return new Map(entries.map(([name, value]) => [name.toLowerCase(), textOf(value) ?? '']));
}

function described(tags: Map<string, string>, { head }: Content): Facts {
  const all = (...names: string[]): string[] => names.flatMap((name) => restored(tags.get(name), head) ?? []);
  const first = (...names: string[]): string | undefined =>
    all(...names)
      .map(meaningful)
      .find(Boolean);
  const dayOf = (written: string): string | undefined => {
    const [, day, time] = /^(\S+)[ T](\d\d:\d\d:\d\d)/.exec(written) ?? [];
    // Midnight sharp is a date with no time.
    if (!pastDate(written) || !/UTC|Z$/.test(written) || !time || time === '00:00:00')
      return pastDate(written);
    const offset = tags.get('com_samsung_android_utc_offset');
    return localDay(Date.parse(`${day}T${time}Z`), { offset, gps: positionInTags(tags).gps });
  };
  return {
    title: first('title', 'com_apple_quicktime_title', 'com_apple_quicktime_displayname'),
    description: first('description', 'comment', 'title_more', 'com_apple_quicktime_description'),
    remarks: ['comment', 'description'].flatMap((name) => tags.get(name) ?? []),
    // WAV and AVI have one tag for the artist, which MediaInfo calls the director.
    author: first('performer', 'artist', 'author', 'director', 'com_apple_quicktime_author'),
    rights: first('copyright'),
    date: all('com_apple_quicktime_creationdate', 'recorded_date', 'date').map(dayOf).find(Boolean),
    fileDate: all('mastered_date', 'encoded_date', 'released_date').map(dayOf).find(Boolean),
    tags: all('keywords', 'keyword', 'com_apple_quicktime_keywords').flatMap(parseTags),
  };
}

/** MediaInfo loses the accents of Windows Media tags. They are in the file's head, in UTF-16. */
function restored(text: string | undefined, head: Buffer): string | undefined {
  if (!text?.includes('\uFFFD') || text.length > 1000) return text;
  const pattern = new RegExp(
    text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&').replaceAll('\uFFFD', '[^\\0-\\x7f]'),
  );
  return [0, 1].map((start) => pattern.exec(head.toString('utf16le', start))?.[0]).find(Boolean);
}

function positionInTags(tags: Map<string, string>): Facts {
  const found = [...tags].map(([name, value]): Facts => {
    if (name === 'codecid') return { hasPosition: TELEMETRY.test(value) };
    if (!/location|gps|xyz/.test(name)) return {};
    // `22.9064°S 47.0616°W`, or ISO 6709's `-22.9064-047.0616/`.
    const [, latitude, south, longitude, west] =
      /([\d.]+)°(?:N|(S)) ([\d.]+)°(?:E|(W))/.exec(value) ??
      /^([+-]?\d+(?:\.\d+)?)()(?:, ?|(?=[+-]))([+-]?\d+(?:\.\d+)?)/.exec(value) ??
      [];
    return positionAt(Number(latitude) * (south ? -1 : 1), Number(longitude) * (west ? -1 : 1));
  });
  return combined(found);
}

function isPlayed(track: JsonObject, container: string | undefined): boolean {
  const format = textOf(track.Format) ?? '';
  if (track['@type'] === 'Audio')
    return PLAYED_SOUND.test(format) || (format === 'PCM' && container === 'Wave');
  if (track['@type'] !== 'Video') return true;
  const isPlain = (track.BitDepth ?? '8') === '8' && (track.ChromaSubsampling ?? '4:2:0') === '4:2:0';
  return PLAYED_VIDEO.test(format) && (format !== 'AVC' || isPlain);
}
