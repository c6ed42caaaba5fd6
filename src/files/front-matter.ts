import { parse as parseToml } from 'smol-toml';
import { parse } from 'yaml';
import { recogniseHeader } from '../domain/columns.js';
import { Failure } from '../domain/failure.js';
import { isPrivateTag, readStatus, visibilityText } from '../domain/field-words.js';
import { FIELDS, fieldsFrom, type FieldTexts } from '../domain/fields.js';
import { isList, isObject, type JsonObject, textOf } from '../domain/json.js';
import { DEFAULT_LOCALE, type Locale } from '../domain/locale.js';
import type { Fields } from '../domain/saber.js';

const MAX_CHARACTERS = 100_000;
const OPENING = /^\s*(---|\+\+\+)[ \t]*\r?\n/;
const CLOSING = { '---': /^(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/m, '+++': /^\+\+\+[ \t]*(?:\r?\n|$)/m };
/** Only Jekyll has these keys, and it separates tags with spaces. */
const JEKYLL_KEYS = ['layout', 'permalink'];
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', '#39': "'" };
const KEY_LINE = /^([\p{L}_][\p{L}\d_ .-]{0,40}):(?:[ \t]+(.*))?$/u;
/** A list, a map or a quoted text, whole or going on below. */
const YAML_VALUE = /^(?:\[[^\]]*\]?|\{.*|"(?:[^"\\]|\\.)*["\\]?|'(?:[^']|'')*'?)\s*(?:#.*)?$/;

export interface FrontMatter {
  isPresent: boolean;
  fields: Fields;
  /** The text below it. */
  body: string;
}

/** YAML or TOML. Keys have the names of a sheet's columns; others are ignored. A faulty value is a failure that names its field. */
export function readFrontMatter(source: string, locale: Locale = DEFAULT_LOCALE): FrontMatter {
  const text = source.replace(/^\uFEFF/, '');
  const absent = { isPresent: false, fields: {}, body: text };
  const [opening, mark] = OPENING.exec(text) ?? [];
  if (opening === undefined) return absent;
  const rest = text.slice(opening.length);
  const closing = CLOSING[mark as keyof typeof CLOSING].exec(rest);
  if (!closing || closing.index > MAX_CHARACTERS) {
    // Passing over it could publish what it hides.
    if (mark === '+++' || startsWithKey(rest))
      throw new Failure('front_matter_too_long', { limit: MAX_CHARACTERS });
    return absent;
  }
  const block = rest.slice(0, closing.index);
  const entries = mark === '+++' ? tomlEntries(block) : entriesOf(block);
  if (!entries) return absent;
  const fields = fieldsFrom(textsOf(entries), locale);
  if (fields.tags?.some(isPrivateTag)) fields.is_public = false;
  return { isPresent: true, fields, body: rest.slice(closing.index + closing[0].length) };
}

function startsWithKey(yaml: string): boolean {
  return KEY_LINE.test(/^[^#\s].{0,200}/m.exec(yaml)?.[0] ?? '');
}

function tomlEntries(toml: string): JsonObject {
  try {
    // JSON turns dates into text, as they were written.
    return JSON.parse(JSON.stringify(parseToml(toml))) as JsonObject;
  } catch (error) {
    throw unparsed(error);
  }
}

function unparsed(error: unknown): Failure {
  const detail = error instanceof Error ? (error.message.split(/ at line|\n/)[0] ?? '') : '';
  return new Failure('bad_front_matter', { detail }, { cause: error });
}

/** `undefined` for prose between two rules. */
function entriesOf(yaml: string): JsonObject | undefined {
  const lines = yaml.split(/\r?\n/);
  if (!lines.some((line) => KEY_LINE.test(line))) return yaml.trim() === '' ? {} : undefined;
  try {
    // Every value stays text: `title: 1.10` is no number.
    const entries: unknown = parse(lines.map(asYaml).join('\n'), { schema: 'failsafe', logLevel: 'error' });
    return isObject(entries) ? entries : undefined;
  } catch (error) {
    throw unparsed(error);
  }
}

/** People write `title: Jongo: a roda` and `title: Oficina #3`, which YAML would refuse or cut short. */
function asYaml(line: string): string {
  const [, key, value = ''] = KEY_LINE.exec(line) ?? [];
  const needsQuotes = /: |:$|(?:^| )#\S|^["'[@*`%]/.test(value) && !YAML_VALUE.test(value);
  return needsQuotes ? `${key}: ${JSON.stringify(value)}` : line.replace(/^\t+/, '  ');
}

function textsOf(entries: JsonObject): FieldTexts {
  // Hugo and Zola keep a site's own keys one level down.
  const known = [entries, entries.params, entries.extra, entries.taxonomies]
    .flatMap((each) => (isObject(each) ? Object.entries(each) : []))
    .map(([key, value]) => ({ ...recogniseHeader(key), text: valueText(value), isList: isList(value) }))
    .filter(({ text }) => text !== '')
    .sort((first, second) => (first.rank ?? 0) - (second.rank ?? 0));
  const all = (name: string): string[] => known.flatMap((entry) => (entry.name === name ? entry.text : []));
  const texts: FieldTexts = Object.fromEntries(FIELDS.map(({ name }) => [name, all(name)[0]]));
  if (JEKYLL_KEYS.some((key) => key in entries)) {
    const isSpaced = !known.find(({ name }) => name === 'tags')?.isList && !/[,;|#]/.test(texts.tags ?? '');
    if (isSpaced) texts.tags = texts.tags?.replace(/\s+/g, ',');
    texts.title = texts.title?.replace(/&(#?\w+);/g, (entity, name: string) => ENTITIES[name] ?? entity);
  }
  texts.is_public = visibilityText(all('is_public'), all('private'), all('status'));
  // Site generators have types and statuses of their own.
  return { ...texts, type: undefined, status: readStatus(texts.status ?? '') };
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
