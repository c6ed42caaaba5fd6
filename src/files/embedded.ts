import { constants, open } from 'node:fs/promises';
import { extname } from 'node:path';
import { readDate } from '../domain/dates.js';
import { cleanText } from '../domain/fields.js';
import { isObject, type JsonObject, numberOf, textOf } from '../domain/json.js';
import type { Fields } from '../domain/saber.js';
import { decodeText } from './text.js';

export interface Embedded {
  fields: Fields;
  /** `lat,long`. Never among the fields: it can mark sacred or disputed land. */
  gps?: string;
}

const PHOTO = /^\.(jpe?g|jpe|jfif|tiff?|png|hei[cf]|avif|dng|cr2|nef|arw)$/;
const SOUND = /^\.(mp3|flac|og[ga]|opus|m4a|wav|aiff?|wma)$/;
const PHOTO_HEAD_BYTES = 256 * 1024;
/** Tags may come after a cover picture. */
const SOUND_HEAD_BYTES = 4 * 1024 * 1024;
const DAY_MS = 86_400_000;

const BOILERPLATE =
  /^(?:.*\b(?:digital (?:still )?camera|camera digital)\b.*|(?:sony|minolta|konica|olympus|samsung|kodak|sanyo)\b.{0,12}|dcim\b.*|(?:dsc|img|pict?|sam)[_ -]?[\d_]*(?:\.\w+)?|(?:created|processed) with .*|default|untitled|unknown(?: artist)?|<unknown>|(?:artista )?desconhecido|no title|screenshot|exif_jpeg.*|jpeg|(?:oplus|oppo)_\d+|(?:audio ?)?(?:track|faixa|pista|traccia) ?\d+|[^\p{L}]*)$/iu;
/** Where a camera's clock starts after its battery is changed. */
const CLOCK_RESET = /^(?:19[78]0|200\d|201\d):01:01 00:|^(?:1970|1980|2000):01:01/;

/** What a photo or a recording says about itself. A broken or unreadable file says nothing. */
export async function readEmbedded(path: string | Buffer, name: string): Promise<Embedded> {
  const extension = extname(name).toLowerCase();
  try {
    if (PHOTO.test(extension)) return await fromPhoto(await headOf(path, PHOTO_HEAD_BYTES));
    if (SOUND.test(extension)) return await fromSound(await headOf(path, SOUND_HEAD_BYTES), name);
  } catch {
    // The upload itself reports a file that cannot be read.
  }
  return { fields: {} };
}

async function headOf(path: string | Buffer, most: number): Promise<Buffer> {
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    const head = Buffer.allocUnsafe(Math.min(most, (await file.stat()).size));
    return head.subarray(0, (await file.read(head, 0, head.length, 0)).bytesRead);
  } finally {
    await file.close();
  }
}

/**
 * Dates stay as written: the camera's day must not move with our time zone. exifr keeps every options object
 * that it is given, so there must be only one.
 */
const EXIF_OPTIONS = { reviveValues: false, translateValues: false };

async function fromPhoto(head: Buffer): Promise<Embedded> {
  const { default: exifr } = await import('exifr');
  const tags: unknown = await exifr.parse(head, EXIF_OPTIONS);
  if (!isObject(tags)) return { fields: {} };
  const date = [tags.DateTimeOriginal, tags.CreateDate].map(takenOn).find(Boolean);
  const description = meaningful(tags.ImageDescription);
  const isModel = description === textOf(tags.Model)?.trim() || description === textOf(tags.Make)?.trim();
  return { fields: stated({ date, description: isModel ? undefined : description }), gps: gpsOf(tags) };
}

function takenOn(written: unknown): string | undefined {
  const text = textOf(written) ?? '';
  return CLOCK_RESET.test(text) ? undefined : pastDate(text);
}

/** A receiver with no fix writes zeros. */
function gpsOf(tags: JsonObject): string | undefined {
  const pair = [numberOf(tags.latitude), numberOf(tags.longitude)].flatMap((degrees) => degrees ?? []);
  return pair.length === 2 && pair.some(Boolean)
    ? pair.map((degrees) => degrees.toFixed(6)).join()
    : undefined;
}

async function fromSound(head: Buffer, name: string): Promise<Embedded> {
  const { parseBuffer } = await import('music-metadata');
  const { common } = await parseBuffer(head, { path: name }, { skipCovers: true, duration: false });
  const comments = common.comment?.filter(({ descriptor }) => !descriptor).map(({ text }) => text) ?? [];
  return {
    fields: stated({
      title: meaningful(common.title),
      description: comments.map(meaningful).find(Boolean),
      author: meaningful(common.artist),
      rights: meaningful(common.copyright),
      date: pastDate(common.date ?? '') ?? pastDate(String(common.year)),
    }),
  };
}

function pastDate(text: string): string | undefined {
  const date = /^\d{4}/.test(text) ? readDate(text, 'day_first') : undefined;
  return date && !date.doubt && Date.parse(date.value) < Date.now() + DAY_MS ? date.value : undefined;
}

function meaningful(written: unknown): string | undefined {
  const text = cleanText(textOf(written)?.replaceAll('\0', '') ?? '');
  // Tags name no encoding, so UTF-8 often arrives read as Latin-1.
  const mended =
    /^[^\u0100-\uffff]*$/.test(text) && /[ÂÃ][\u0080-\u00bf]/.test(text)
      ? decodeText(Buffer.from(text, 'latin1'))
      : text;
  return BOILERPLATE.test(mended) || mended.includes('\uFFFD') ? undefined : mended;
}

function stated(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}
