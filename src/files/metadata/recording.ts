/** The tags and codecs of video and sound, from MediaInfo. */
import mediaInfoFactory, { type MediaInfo } from 'mediainfo.js';
import { isList, isObject, type JsonObject, parseJson, textOf } from '../../domain/json.js';
import { combined, type Facts, meaningful, pastDate, positionAt } from './facts.js';
import { MOST_READ_BYTES, type OpenFile } from './open-file.js';
import { readXmp } from './picture.js';
import type { Tracer } from './traces.js';

const XMP_BYTES = 1024 * 1024;
const XMP_END = '</x:xmpmeta>';
/** Tracks in which action cameras and drones log where they go. */
const TELEMETRY = /^(?:gpmd|camm|djmd)$/;
const PLAYED_VIDEO = /^(?:AVC|VP8|VP9|AV1)$/;
const PLAYED_SOUND = /^(?:AAC|MPEG Audio|Opus|Vorbis|FLAC)$/;

/** It takes a while to start, and reads one file at a time. */
let reader: Promise<MediaInfo<'JSON'>> | undefined;
let turn: Promise<unknown> = Promise.resolve();

export function readRecording(file: OpenFile, tracer: Tracer): Promise<Facts> {
  const reading = turn.then(() => read(file, tracer));
  // A file that broke it may have left its memory in any state.
  turn = reading.catch(() => (reader = undefined));
  return reading;
}

async function read(file: OpenFile, tracer: Tracer): Promise<Facts> {
  const mediaInfo = await (reader ??= mediaInfoFactory({ format: 'JSON' }));
  let room = MOST_READ_BYTES;
  const report = await mediaInfo.analyzeData(file.size, (length, start) => {
    const bytes = file.read(start, room > 0 ? length : 0);
    room -= bytes.length;
    tracer.look(bytes, start);
    return bytes;
  });
  const json = parseJson(report);
  const listed = isObject(json) && isObject(json.media) && json.media.track;
  if (!isList(listed)) return { isUnread: true };
  const tracks = listed.filter(isObject);
  const tags = tracks.map(tagsOf);
  const isCutOff = tags[0]?.get('istruncated') === 'Yes';
  return combined([
    xmpOf(file, tracer),
    // Ogg keeps the tags of a video with its tracks. The titles of other tracks are their handlers' names.
    ...tags.slice(0, tags[0]?.get('format') === 'Ogg' ? undefined : 1).map((each) => described(each, file)),
    ...tags.map(positionIn),
    {
      isUnplayable: tracks.some((track) => !isPlayed(track, tags[0]?.get('format'))),
      isUnread: room <= 0 || isCutOff,
    },
  ]);
}

/** By lower-case name, with those that MediaInfo does not know. */
function tagsOf(track: JsonObject): Map<string, string> {
  const entries = Object.entries({ ...(isObject(track.extra) && track.extra), ...track });
  return new Map(entries.map(([name, value]) => [name.toLowerCase(), textOf(value) ?? '']));
}

function described(tags: Map<string, string>, { head }: OpenFile): Facts {
  const all = (...names: string[]): string[] => names.flatMap((name) => restored(tags.get(name), head) ?? []);
  const first = (...names: string[]): string | undefined =>
    all(...names)
      .map(meaningful)
      .find(Boolean);
  return {
    title: first('title', 'com_apple_quicktime_title', 'com_apple_quicktime_displayname'),
    description: first('description', 'comment', 'title_more', 'com_apple_quicktime_description'),
    // WAV and AVI have one tag for the artist, which MediaInfo calls the director.
    author: first('performer', 'artist', 'author', 'director', 'com_apple_quicktime_author'),
    rights: first('copyright'),
    date: all('recorded_date', 'com_apple_quicktime_creationdate', 'date').map(pastDate).find(Boolean),
    fileDate: all('mastered_date', 'encoded_date', 'released_date').map(pastDate).find(Boolean),
    tags: all('keywords', 'keyword', 'com_apple_quicktime_keywords'),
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

function positionIn(tags: Map<string, string>): Facts {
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

function xmpOf(file: OpenFile, { xmpAt }: Tracer): Facts {
  if (xmpAt === undefined) return {};
  const bytes = file.read(xmpAt, XMP_BYTES);
  const end = bytes.indexOf(XMP_END);
  return end < 0 ? {} : readXmp(bytes.subarray(0, end + XMP_END.length));
}

function isPlayed(track: JsonObject, container: string | undefined): boolean {
  const format = textOf(track.Format) ?? '';
  if (track['@type'] === 'Audio')
    return PLAYED_SOUND.test(format) || (format === 'PCM' && container === 'Wave');
  if (track['@type'] !== 'Video') return true;
  const isPlain = (track.BitDepth ?? '8') === '8' && (track.ChromaSubsampling ?? '4:2:0') === '4:2:0';
  return PLAYED_VIDEO.test(format) && (format !== 'AVC' || isPlain);
}
