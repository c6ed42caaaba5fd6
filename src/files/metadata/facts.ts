/** What one source (a kind of tag, or a sidecar) says about a file, and how sources add up. */
import iconv from 'iconv-lite';
import { readDate } from '../../domain/dates.js';
import { DAY_MS } from '../../domain/day.js';
import { cleanText } from '../../domain/fields.js';
import type { Fields } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';

export interface Facts {
  title?: string;
  description?: string;
  author?: string;
  rights?: string;
  /** When it was made. */
  date?: string;
  /** Takeout's day, whose time zone is a guess: it may be a day off the one that the camera wrote. */
  takenAt?: string;
  /** When it was scanned or encoded: used only when nothing else gives a date. */
  fileDate?: string;
  tags?: string[];
  /** Keywords with their parents, as written: `Acesso|privado`. They may hold a mark, but never become tags. */
  tagPaths?: string[];
  /** Comments and instructions. They too may hold a mark, and never become fields. */
  remarks?: string[];
  /** The people pictured. They are known only so as to keep them out of the fields. */
  people?: string[];
  /** `lat,long`. Never among the fields: it can mark sacred or disputed land. */
  gps?: string;
  /** Also true for a position that was found but not read. */
  hasPosition?: boolean;
  /** Somebody marked it as not to be shown. */
  isHidden?: boolean;
  /** EXIF's number for how the picture is to be turned. */
  orientation?: number;
  /** The least that its longer side can be, where a program may read only a tile or a thumbnail of it. */
  leastSide?: number;
  /** Browsers do not play its codecs. */
  isUnplayable?: boolean;
  /** Its format is one whose tags ExifTool can remove without harm. */
  isCleanable?: boolean;
  /** Too damaged or too large to be read properly, so it may hold more. */
  isUnread?: boolean;
}

const HOUR_MS = 3_600_000;
const LONGEST_TEXT = 20_000;
const LONGEST_TAG = 100;
const MOST_TAGS = 200;

const BOILERPLATE =
  /^(?:.*\b(?:digital (?:still )?camera|camera digital)\b.*|(?:sony|minolta|konica|olympus|samsung|kodak|sanyo)\b(?:.{0,12}| camera pictures| techwin.*)|dcim\b.*|(?:dsc[nf]?|img|vid|pxl|dji|gopr|mvi|pict?|sam)[_ -]?[\d_]*(?:\.\w+)?|(?:(?:created|processed|made|encoded) (?:with|by) (?:gimp|vsco|lame|\S+ [\d.]+)|(?:created|processed) with|lavf\d|lavc\d|filter: ?-?\d|shot with dxo|this video is about).*|default|untitled|sem t[ií]tulo|unknown(?: artist)?|<unknown>|(?:artista )?desconhecido|no title|screenshot|replaykitrecording|dcf ?\d\.\d|picasa|user|usu[aá]rio|admin|owner|copyright,?(?: ?\d{4})?|exif_?jpeg.*|jpeg|(?:oplus|oppo)_\d+|(?:audio ?)?(?:track|faixa|pista|traccia) ?\d+|[\da-f]{8}(?:[ -]?[\da-f]{4}){5,}|[^\p{L}]*)$/iu;
/** Where a clock starts after its battery is changed, or when a program leaves it at zero. */
const CLOCK_RESET = /^(?:19[78]0|200\d|201\d).01.01[ T]00:|^(?:1904|1970|1980|2000).01.01[ T]/;
/** The top of a tree of keywords, under which photo programs file the faces they have named. */
const PEOPLE_BRANCH = /^(?:people|persons?|faces|pessoas?|personas?|persone|rostos)\s*[|/\\]/i;
/** darktable files its own notes as keywords: `darktable|format|orf`. */
const PROGRAM_BRANCH = /^darktable\|/;

/** A text that a person typed, mended. `undefined` for what a camera or a program wrote, and for what is garbled. */
export function meaningful(written: string | undefined): string | undefined {
  if (!written || written.length > LONGEST_TEXT) return undefined;
  const text = cleanText(mended(written).replace(/[^\P{Cc}\t\r\n]/gu, ''));
  return BOILERPLATE.test(text) || text.includes('\uFFFD') ? undefined : text;
}

/** Tags name no encoding, so UTF-8 and Windows-1252 often arrive read as Latin-1. */
export function mended(text: string): string {
  if (!/[\u0080-\u009f]|[ÂÃ][\u00a0-\u00bf]/.test(text) || /[\u0100-\uffff]/.test(text)) return text;
  const bytes = Buffer.from(text, 'latin1');
  return bytes.toString().includes('\uFFFD') ? iconv.decode(bytes, 'windows-1252') : bytes.toString();
}

/** The day as it was written, whatever our time zone. */
export function pastDate(written: string | undefined): string | undefined {
  const text = written?.trim() ?? '';
  const day = CLOCK_RESET.test(text) ? undefined : /^\d{4}(?:[-:/.]?\d\d){0,2}(?![\d])/.exec(text)?.[0];
  const date = day === undefined ? undefined : readDate(day, 'day_first');
  return date && !date.doubt && Date.parse(date.value) < Date.now() + DAY_MS ? date.value : undefined;
}

/**
 * The day of a moment that was written in UTC, where it happened. Without an `offset` such as `-0300`, this
 * computer's time zone serves, unless the position lies far from that zone.
 */
export function localDay(
  time: number,
  { offset, gps }: { offset?: string; gps?: string },
): string | undefined {
  const [, sign, hours, minutes] = /^([+-])(\d\d):?(\d\d)$/.exec(offset ?? '') ?? [];
  const here = -new Date(time).getTimezoneOffset() / 60;
  const bySun = Math.round(Number(gps?.split(',')[1]) / 15);
  const guess = Math.abs(bySun - here) >= 3 ? bySun : here;
  const ahead = sign ? Number(`${sign}1`) * (Number(hours) + Number(minutes) / 60) : guess;
  return pastDate(new Date(time + ahead * HOUR_MS).toJSON() ?? undefined);
}

/** `IMG-20190403-WA0001`, `VID_20190403_223000`, `2019-04-03 festa`. Eight digits alone may be a shelf mark. */
export function dateInName(name: string): string | undefined {
  const [, ...parts] =
    /(?<!\d)((?:18|19|20)\d\d)[-_.](\d\d)[-_.](\d\d)(?!\d)/.exec(name) ??
    /^(?:img|vid|aud|ptt|stk|doc|pxl|pano|mvimg|wp|dji|rec|screenshot)[-_ ]?((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{6})?(?!\d)/i.exec(
      name,
    ) ??
    /(?<!\d)((?:19|20)\d\d)(\d\d)(\d\d)[-_T ][0-2]\d[0-5]\d[0-5]\d/.exec(name) ??
    [];
  return pastDate(parts.join('-'));
}

/** A receiver with no fix writes zeros. */
export function positionAt(latitude = NaN, longitude = NaN): Facts {
  if (!latitude && !longitude) return {};
  const isWhole = Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180;
  return { hasPosition: true, gps: isWhole ? `${latitude.toFixed(6)},${longitude.toFixed(6)}` : undefined };
}

/** From face tags, and from keywords such as `People|Ana`. */
export function namesOfPeople({ people = [], tags = [], tagPaths = [] }: Facts): string[] {
  const inKeywords = pathsUnder(PEOPLE_BRANCH, [...tags, ...tagPaths]).map((levels) => levels.at(-1) ?? '');
  return [...new Set([...people, ...inKeywords])].filter((name) => /\p{L}/u.test(name));
}

/** The levels of each keyword that starts with `branch`. */
function pathsUnder(branch: RegExp, keywords: string[]): string[][] {
  return keywords.filter((path) => branch.test(path)).map((path) => path.split(/\s*[|/\\]\s*/));
}

/** Whether a text is only the names of people pictured. Some programs write those as the caption. */
export function isListOfPeople(text: string, people: string[]): boolean {
  const keys = new Set(people.map(personKey));
  const isPerson = (name: string): boolean => keys.has(personKey(name));
  return keys.size > 0 && (isPerson(text) || text.split(/[,;]/).every(isPerson));
}

/** Every keyword, and every level of one: what a mark is looked for in. */
export function keywordsOf({ tags = [], tagPaths = [] }: Facts): string[] {
  return [...tags, ...tagPaths].flatMap((keyword) => keyword.split(/[,;|/\\>]/).map((level) => level.trim()));
}

/** The first source that gives a text wins. Lists add up, and any source may raise a flag. */
export function combined(sources: Facts[]): Facts {
  const all: Record<string, unknown> = {};
  for (const source of sources) {
    for (const [name, value] of Object.entries(source)) {
      if (Array.isArray(value)) all[name] = [all[name] ?? [], value].flat();
      else all[name] ||= value;
    }
  }
  return all;
}

export function fieldsFromFacts(facts: Facts): Fields {
  const people = namesOfPeople(facts);
  const unlessPeople = (text: string | undefined): string | undefined =>
    text && !isListOfPeople(text, people) ? text : undefined;
  const tags = tagsFrom(facts, people);
  const fields: Fields = {
    title: unlessPeople(facts.title)?.replace(/\s+/g, ' '),
    description: unlessPeople(facts.description),
    tags: tags.length > 0 ? tags : undefined,
    author: facts.author,
    rights: facts.rights,
    date: dateOf(facts),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** A comma does not end a keyword: `Campinas, SP` is one. */
function tagsFrom({ tags: keywords = [], tagPaths = [] }: Facts, people: string[]): string[] {
  if (keywords.length === 0) return [];
  // Programs repeat each level of a path as a keyword of its own.
  const levels = [PEOPLE_BRANCH, PROGRAM_BRANCH].flatMap((top) =>
    pathsUnder(top, [...keywords, ...tagPaths]),
  );
  const unwanted = new Set([...people, ...levels.flat()].map(personKey));
  const isWanted = (tag: string): boolean =>
    ![tag, ...tag.split(/[,/\\]/)].some((part) => unwanted.has(personKey(part)));
  const tags = new Map<string, string>();
  for (const part of keywords.flatMap((keyword) => keyword.split(/[;|]/))) {
    const tag = /^\s*\d{4}(?:[-–]\d{4})?\s*$/.test(part) ? part.trim() : meaningful(part);
    if (tag && tag.length <= LONGEST_TAG && isWanted(tag) && !tags.has(fold(tag))) tags.set(fold(tag), tag);
  }
  return [...tags.values()].slice(0, MOST_TAGS);
}

/** Takeout differs by more than a time zone only where somebody corrected the date. */
function dateOf({ date, takenAt, fileDate }: Facts): string | undefined {
  const isCorrected = date && takenAt && Math.abs(Date.parse(date) - Date.parse(takenAt)) > DAY_MS;
  return isCorrected ? takenAt : (date ?? takenAt ?? fileDate);
}

/** `Silva, Maria` is `Maria Silva`. */
function personKey(name: string): string {
  return fold(name)
    .split(/[^\p{L}\p{N}]+/u)
    .filter(Boolean)
    .sort()
    .join(' ');
}
