/** What a note's front matter says. Keys have the names of a sheet's columns. */
import { stringify } from 'yaml';
import { type ColumnName, dateOrderOfHeaders, recogniseHeader } from '../domain/columns.js';
import { readOrKeepDate } from '../domain/dates.js';
import { readStatus, readVisibility, visibilityText } from '../domain/field-words.js';
import { FIELDS, fieldsFrom, type FieldTexts } from '../domain/fields.js';
import { isList, isObject, type JsonObject, textOf } from '../domain/json.js';
import { quoted } from '../domain/lists.js';
import { DEFAULT_LOCALE } from '../domain/locale.js';
import { readLocation } from '../domain/locations.js';
import { isOrderToHide } from '../domain/orders.js';
import type { Fields } from '../domain/saber.js';
import { frontMatterBlock, leadingEntries } from './front-matter-forms.js';

/** Only Jekyll has these keys, and it separates tags with spaces. */
const JEKYLL_KEYS = ['layout', 'permalink'];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };

export interface FrontMatter {
  isPresent: boolean;
  fields: Fields;
  /** The text below it. */
  body: string;
}

interface Entry {
  key: string;
  value: unknown;
  name?: ColumnName;
  text: string;
}

/** Keys that are no field's are ignored. A faulty value is a failure that names its field. */
export function readFrontMatter(source: string): FrontMatter {
  const text = source.replace(/^\uFEFF/, '');
  const block = frontMatterBlock(text);
  if (!block) {
    const isHidden = readVisibility(visibilityOf(entriesOf(leadingEntries(text))) ?? '') === false;
    return { isPresent: false, fields: isHidden ? { is_public: false } : {}, body: text };
  }
  const { date, location, ...texts } = textsOf(block.entries);
  const fields = fieldsFrom(texts, DEFAULT_LOCALE);
  // A note is not refused over these.
  if (date) fields.date = readOrKeepDate(date, dateOrderOfHeaders(Object.keys(block.entries))).value;
  if (location) fields.location = readLocation(location) ?? location;
  if (fields.tags?.some(isOrderToHide)) fields.is_public = false;
  return { isPresent: true, fields, body: text.slice(block.head.length) };
}

/** A text's front matter as written (`head`), and with only what bbx reads of it. The two are equal when it reads all. */
export function splitFrontMatter(text: string): { head: string; readHead: string; body: string } {
  const block = frontMatterBlock(text);
  if (!block) return { head: '', readHead: '', body: text };
  const { head, entries, hasComments } = block;
  const all = entriesOf(entries);
  const read = all.filter(
    (entry) =>
      ['is_public', 'private'].includes(entry.name ?? '') ||
      (FIELDS.some(({ name }) => name === entry.name && name !== 'type') && entry === first(all, entry.name)),
  );
  const isText = (value: unknown): boolean => (isList(value) ? value.every(isText) : !isObject(value));
  const isRead = ([key, value]: [string, unknown]): boolean =>
    isText(value) && (valueText(value) === '' || read.some((entry) => entry.key === key));
  const body = text.slice(head.length);
  if (!hasComments && Object.entries(entries).every(isRead)) return { head, readHead: head, body };
  const kept = read.map(({ key, value, text }) => [key, isList(value) ? value.map(valueText) : text]);
  const yaml = stringify(Object.fromEntries(kept), { schema: 'failsafe', lineWidth: 0 });
  return { head, readHead: kept.length > 0 ? `---\n${yaml}---\n` : '', body };
}

/** The filled ones, the surest name of each field first. */
function entriesOf(entries: JsonObject): Entry[] {
  // Hugo and Zola keep a site's own keys one level down.
  return [entries, entries.params, entries.extra, entries.taxonomies]
    .flatMap((each) => (isObject(each) ? Object.entries(each) : []))
    .map(([key, value]) => ({ key, value, ...recogniseHeader(key), text: valueText(value) }))
    .filter(({ text }) => text !== '')
    .sort((one, other) => (one.rank ?? 0) - (other.rank ?? 0));
}

function first(entries: Entry[], name: ColumnName | undefined): Entry | undefined {
  return entries.find((entry) => entry.name === name);
}

function textsOf(written: JsonObject): FieldTexts {
  const entries = entriesOf(written);
  const texts: FieldTexts = Object.fromEntries(FIELDS.map(({ name }) => [name, first(entries, name)?.text]));
  for (const name of ['tags', 'contributor'] as const) {
    const list = first(entries, name)?.value;
    // Each entry of a list stays whole.
    if (isList(list))
      texts[name] = list.map((each) => quoted(valueText(each).replace(/^#(?=\p{L})/u, ''))).join(';');
  }
  if (JEKYLL_KEYS.some((key) => key in written)) {
    const isSpaced = !isList(first(entries, 'tags')?.value) && !/[,;|#]/.test(texts.tags ?? '');
    if (isSpaced) texts.tags = texts.tags?.replace(/\s+/g, ',');
    texts.title = texts.title?.replace(/&(#?\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity);
  }
  // Site generators have types and statuses of their own.
  return {
    ...texts,
    type: undefined,
    status: readStatus(texts.status ?? ''),
    is_public: visibilityOf(entries),
  };
}

/** A draft is private, unless the note itself says that it is public. */
function visibilityOf(entries: Entry[]): string | undefined {
  const all = (name: ColumnName): string[] =>
    entries.flatMap((entry) => (entry.name === name ? entry.text : []));
  const isDraft = all('is_public').length === 0 && all('status').some((text) => readStatus(text) === 'draft');
  return isDraft ? 'false' : visibilityText(all('is_public'), all('private'), all('status'));
}

/** Of a map, such as an author with an address, only the name. */
function valueText(value: unknown): string {
  if (isList(value)) return value.map(valueText).filter(Boolean).join('; ');
  const text = isObject(value)
    ? textOf(value.name)
    : typeof value === 'boolean' || typeof value === 'number'
      ? String(value)
      : textOf(value);
  return text === undefined || text === 'null' || text === '~' ? '' : text.trim();
}
