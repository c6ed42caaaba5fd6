import type { Galaxia, Mocambola, Mucua, Named } from '../domain/directory.js';
import { isList, isObject, type JsonObject, numberOf, textOf } from '../domain/json.js';
import {
  type ContentItem,
  MEDIA_TYPES,
  type Place,
  refOf,
  type Saber,
  type SaberKind,
} from '../domain/saber.js';
import type { Page, TagCount } from '../domain/search.js';

export type Decoder<T> = (json: unknown) => T | undefined;

/** A bare array, or one under `items` or `key`. One bad entry spoils the list: a gap would read as "absent". */
export function listOf<T>(decode: Decoder<T>, key = 'items'): Decoder<T[]> {
  return (json) => {
    const entries = isObject(json) ? (json[key] ?? json.items) : json;
    if (!isList(entries)) return undefined;
    const values = entries.map((entry) => decode(entry));
    return values.every((value) => value !== undefined) ? values : undefined;
  };
}

export function pageOf<T>(decode: Decoder<T>, perPage: number): Decoder<Page<T>> {
  return (json) => {
    const items = listOf(decode)(json);
    if (!items) return undefined;
    const envelope = isObject(json) ? json : {};
    const item_count = numberOf(envelope.item_count) ?? items.length;
    return {
      items,
      item_count,
      page_count: numberOf(envelope.page_count) || Math.ceil(item_count / perPage),
    };
  };
}

/** `asked` is where the record was fetched from, for a mucua that leaves its place out. */
export function decodeSaber(kind: SaberKind, json: unknown, asked?: Place): Saber | undefined {
  if (!isObject(json)) return undefined;
  const smid = textOf(json.smid);
  const galaxia_smid = textOf(json.galaxia_smid) ?? asked?.galaxia_smid ?? '';
  const mucua_smid = textOf(json.mucua_smid) ?? asked?.mucua_smid ?? '';
  if (!smid) return undefined;
  return {
    kind,
    ref: galaxia_smid && mucua_smid ? refOf({ galaxia_smid, mucua_smid, smid }) : smid,
    smid,
    slug: textOf(json.slug) ?? smid,
    galaxia_smid,
    mucua_smid,
    title: textOf(json.title) ?? textOf(json.name) ?? '',
    description: textOf(json.description) ?? '',
    type: kind === 'artigo' ? 'artigo' : (MEDIA_TYPES.find((type) => type === json.type) ?? 'arquivo'),
    // A no-break space keeps a comma inside an artigo's tag.
    tags: textsOf(json.tags, /[,;](?!\u00a0)\s*/).map((tag) => tag.replace(/([,;])\u00a0/g, '$1 ')),
    contributor: textsOf(json.contributor, /;\s*/),
    author: nullableText(json.author),
    date: nullableText(json.date),
    rights: nullableText(json.rights),
    publisher: nullableText(json.publisher),
    relation: nullableText(json.relation),
    location: nullableText(json.location),
    language: nullableText(json.language),
    mocambo: nullableText(json.mocambo),
    status: nullableText(json.status),
    creator: nullableText(json.creator),
    created: nullableText(json.created),
    last_update: nullableText(json.last_update),
    is_public: json.is_public !== false,
    is_local: json.is_local !== false,
    content: contentOf(json).filter((file, index) => kind === 'artigo' || !isThumbnail(file, index)),
    raw: json,
  };
}

/** Backups and kept records of 0.2.0 list a file of this name without its bytes, so it stays reserved. */
export const THUMBNAIL_NAME = '_thumb.jpg';

/** bbx's own mark in `raw`, on a file whose bytes proved it the mucua's thumbnail. It is never sent. */
export const THUMBNAIL_MARK = 'bbx_is_thumbnail';

function isThumbnail({ name, raw }: ContentItem, index: number): boolean {
  return index > 0 && (name === THUMBNAIL_NAME || raw[THUMBNAIL_MARK] === true);
}

/** The mucua's own files, which `content` leaves out. */
export function thumbnailsOf({ kind, raw }: Saber): ContentItem[] {
  return kind === 'midia' ? contentOf(raw).filter(isThumbnail) : [];
}

export function decodeGalaxia(json: unknown): Galaxia | undefined {
  const named = decodeNamed(json);
  return named && { ...named, default_mucua: nullableText(named.raw.default_mucua) };
}

export function decodeMucua(json: unknown): Mucua | undefined {
  const named = decodeNamed(json);
  return named && { ...named, public_uri: nullableText(named.raw.public_uri) };
}

export function decodeMocambola(json: unknown): Mocambola | undefined {
  const username = isObject(json) && textOf(json.username);
  if (!username) return undefined;
  return {
    username,
    name: nullableText(json.name),
    email: nullableText(json.email),
    recovery_question: nullableText(json.recovery_question),
    galaxia_smid: nullableText(json.galaxia_smid),
    mucua_smid: nullableText(json.mucua_smid),
    created: nullableText(json.created),
    content: contentOf(json),
    raw: json,
  };
}

export function decodeTagCount(json: unknown): TagCount | undefined {
  if (!isObject(json) || typeof json.tag !== 'string') return undefined;
  return { tag: json.tag, count: numberOf(json.count) ?? 0 };
}

export function decodeToken(json: unknown): string | undefined {
  const token = textOf(isObject(json) ? json.access_token : json);
  return token && /^[\x21-\x7e]+$/.test(token) ? token : undefined;
}

function decodeNamed(json: unknown): Named | undefined {
  const smid = isObject(json) && textOf(json.smid);
  if (!smid) return undefined;
  const slug = textOf(json.slug) ?? smid;
  return {
    smid,
    slug,
    name: textOf(json.name) ?? slug,
    description: textOf(json.description) ?? '',
    is_public: typeof json.is_public === 'boolean' ? json.is_public : null,
    is_local: typeof json.is_local === 'boolean' ? json.is_local : null,
    last_update: nullableText(json.last_update),
    content: contentOf(json),
    raw: json,
  };
}

function contentOf({ content }: JsonObject): ContentItem[] {
  return (isList(content) ? content : []).filter(isObject).map((file) => ({
    hash_sum: textOf(file.hash_sum) ?? '',
    name: (textOf(file.path) ?? textOf(file.filename) ?? textOf(file.name))?.split('/').at(-1) ?? null,
    caption: nullableText(file.caption),
    size: numberOf(file.size) ?? null,
    raw: file,
  }));
}

function nullableText(value: unknown): string | null {
  return textOf(value) ?? null;
}

function textsOf(value: unknown, separator: RegExp): string[] {
  const entries = isList(value) ? value : (textOf(value)?.split(separator) ?? []);
  return entries.flatMap((entry) => textOf(entry)?.trim() || []);
}

/** The list in an object that holds just one, for replies whose wrapper's name is unknown. */
export function unwrapped(json: unknown): unknown {
  // A list under `detail` is FastAPI's account of an error.
  const lists = isObject(json) && !('detail' in json) ? Object.values(json).filter(isList) : [];
  return lists.length === 1 ? lists[0] : json;
}
