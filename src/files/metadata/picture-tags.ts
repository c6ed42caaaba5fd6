/** What XMP, IPTC, Windows and EXIF tags say, in that order of trust. */
import { isUtf8 } from 'node:buffer';
import type { ExpandedTags } from 'exifreader';
import iconv from 'iconv-lite';
import { isList, isObject, type JsonObject } from '../../domain/json.js';
import { combined, type Facts, meaningful, pastDate, peopleIn, positionAt } from './facts.js';

/** Where programs name faces: IPTC, the Metadata Working Group, Microsoft, ACDSee and iView. */
const FACE_TAGS = ['PersonInImage', 'PersonInImageWDetails', 'Regions', 'RegionInfo', 'People'];
/** Keywords with their parents: Lightroom, digiKam, Microsoft and MediaPro. */
const TREE_TAGS = ['hierarchicalSubject', 'TagsList', 'LastKeywordXMP', 'CatalogSets'];
const USER_COMMENT_HEADER = 8;

export function factsIn({ xmp, iptc, exif, pngText, gps }: ExpandedTags): Facts {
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
    tags: all('subject'),
    people: [...FACE_TAGS.flatMap(all), ...peopleIn(TREE_TAGS.flatMap(all))],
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
    tags: all('Keywords'),
  };
}

function fromWindows(tags: JsonObject): Facts {
  const text = (name: string): string | undefined => meaningful(shown(tags[name])[0]);
  return {
    title: text('XPTitle'),
    description: text('XPComment') ?? text('XPSubject'),
    author: text('XPAuthor'),
    tags: shown(tags.XPKeywords).flatMap((list) => list.split(';')),
  };
}

function fromExif(tags: JsonObject): Facts {
  const raw = (name: string): string | undefined => shown(tags[name])[0]?.trim();
  const camera = [raw('Make'), raw('Model'), raw('Software'), `${raw('Make')} ${raw('Model')}`];
  const typed = (text: string | undefined): string | undefined =>
    camera.includes(text) ? undefined : meaningful(text);
  const hasDegrees = (name: string): boolean => Number(raw(name)) > 0;
  return {
    description: typed(raw('ImageDescription')) ?? typed(userComment(tags.UserComment)),
    author: typed(raw('Artist')),
    rights: typed(raw('Copyright')?.replace(/^\[None\]; |; \[None\]$/g, '')),
    date: pastDate(raw('DateTimeOriginal')),
    fileDate: pastDate(raw('DateTimeDigitized')),
    hasPosition: ['GPSLatitude', 'GPSLongitude', 'GPSDestLatitude', 'GPSDestLongitude'].some(hasDegrees),
  };
}

/** Phones keep their settings here, as `key: value;` or `key=value`. Only what reads as prose is taken. */
function userComment(tag: unknown): string | undefined {
  if (!isObject(tag) || !isList(tag.value)) return undefined;
  const bytes = Buffer.from(tag.value.map(Number));
  if (!/^(?:ASCII|UNICODE)\0/.test(bytes.toString('latin1', 0, USER_COMMENT_HEADER))) return undefined;
  const comment = bytes.subarray(USER_COMMENT_HEADER);
  // Under "ASCII", programs write accents too.
  const encoding = bytes.includes('UNICODE\0') ? 'utf-16' : isUtf8(comment) ? 'utf-8' : 'windows-1252';
  const text = iconv.decode(comment, encoding).replaceAll('\0', '').trim();
  return /^[\p{L}\p{N}\s.,!?'’"“”()–-]+$/u.test(text) && /\p{Ll}{2} \p{L}/u.test(text) ? text : undefined;
}

function fromPng(tags: JsonObject): Facts {
  const text = (name: string): string | undefined => meaningful(shown(tags[name])[0]);
  return {
    title: text('Title'),
    description: text('Description'),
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
