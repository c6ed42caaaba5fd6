import type { JsonObject } from './json.js';

export const MEDIA_TYPES = ['imagem', 'video', 'audio', 'arquivo'] as const;
export type MediaType = (typeof MEDIA_TYPES)[number];

export type SaberKind = 'midia' | 'artigo';

/** A galaxia and one of its mucuas, each by smid or slug. */
export interface Place {
  galaxia_smid: string;
  mucua_smid: string;
}

/** All that a call needs to name one item. */
export interface SaberId extends Place {
  kind: SaberKind;
  smid: string;
}

/** One file of an item. */
export interface ContentItem {
  hash_sum: string;
  name: string | null;
  caption: string | null;
  size: number | null;
  raw: JsonObject;
}

/** A midia or an artigo: Baobáxia calls both a saber. Fields keep their names on the wire. */
export interface Saber extends SaberId {
  /** `galaxia/mucua/item`, by smids. */
  ref: string;
  slug: string;
  title: string;
  description: string;
  type: MediaType | 'artigo';
  tags: string[];
  contributor: string[];
  author: string | null;
  date: string | null;
  rights: string | null;
  publisher: string | null;
  relation: string | null;
  location: string | null;
  language: string | null;
  mocambo: string | null;
  status: string | null;
  creator: string | null;
  created: string | null;
  last_update: string | null;
  is_public: boolean;
  is_local: boolean;
  content: ContentItem[];
  /** The record as the mucua sent it, unknown fields included. */
  raw: JsonObject;
}

/** What people say about an item. `undefined` is "not said"; in an edit, an empty value clears. */
export interface Fields {
  title?: string;
  description?: string;
  type?: MediaType;
  tags?: string[];
  contributor?: string[];
  author?: string;
  date?: string;
  rights?: string;
  publisher?: string;
  relation?: string;
  location?: string;
  language?: string;
  mocambo?: string;
  status?: string;
  is_public?: boolean;
}

export function refOf(id: Place & { smid: string }): string {
  return `${id.galaxia_smid}/${id.mucua_smid}/${id.smid}`;
}

/** An artigo's text is its first Markdown or HTML file. */
export function textFileOf(artigo: Saber): ContentItem | undefined {
  return artigo.content.find((file) => /\.(md|markdown|html?)$/i.test(file.name ?? ''));
}

/** The record for `--json`: everything the mucua sent, under the fields that bbx promises. */
export function saberJson({ raw, content, ...fields }: Saber): JsonObject {
  // Begun with a spread, V8 would make new hidden classes for every record.
  return {
    smid: fields.smid,
    ...raw,
    ...(fields as object),
    content: content.map(({ raw: sent, ...file }) => Object.assign({}, sent, file)),
  };
}

export const MAX_TEXT_BYTES = 16_000_000;

export interface ArtigoText {
  text: string;
  format: 'markdown' | 'html';
}

/** Enough of a file to ask for it, and to compare it with another. */
export type StoredFile = Pick<ContentItem, 'hash_sum' | 'name'>;

export function fileLabel(file: StoredFile): string {
  return file.name ?? file.hash_sum;
}
