import { parse } from 'yaml';
import { recogniseHeader } from '../domain/columns.js';
import { Failure } from '../domain/failure.js';
import { readStatus, visibilityText } from '../domain/field-words.js';
import { FIELDS, fieldsFrom, type FieldTexts } from '../domain/fields.js';
import { isList, isObject, type JsonObject, textOf } from '../domain/json.js';
import { DEFAULT_LOCALE, type Locale } from '../domain/locale.js';
import type { Fields } from '../domain/saber.js';
import { decodeText } from './text.js';

const BLOCK = /^\s*---[ \t]*\r?\n(?:([^]{0,100000}?)\r?\n)??(?:---|\.\.\.)[ \t]*(?:\r?\n|$)/;
const KEY_LINE = /^([\p{L}_][\p{L}\d_ .-]{0,40}):(?:[ \t]+(.*))?$/u;
/** A list, a map or a quoted text, whole or going on below. */
const YAML_VALUE = /^(?:\[[^\]]*\]?|\{.*|"(?:[^"\\]|\\.)*["\\]?|'(?:[^']|'')*'?)\s*(?:#.*)?$/;

export interface FrontMatter {
  isPresent: boolean;
  fields: Fields;
  /** The text below it. */
  body: string;
}

/** Keys have the names of a sheet's columns; others are ignored. A faulty value is a failure that names its field. */
export function readFrontMatter(source: Buffer | string, locale: Locale = DEFAULT_LOCALE): FrontMatter {
  const text = typeof source === 'string' ? source.replace(/^\uFEFF/, '') : decodeText(source);
  const [block, yaml = ''] = BLOCK.exec(text) ?? [];
  const entries = block === undefined ? undefined : entriesOf(yaml);
  if (block === undefined || !entries) return { isPresent: false, fields: {}, body: text };
  return { isPresent: true, fields: fieldsFrom(textsOf(entries), locale), body: text.slice(block.length) };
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
    const detail = error instanceof Error ? (error.message.split(/ at line|\n/)[0] ?? '') : '';
    throw new Failure('bad_front_matter', { detail }, { cause: error });
  }
}

/** People write `title: Jongo: a roda` and `title: Oficina #3`, which YAML would refuse or cut short. */
function asYaml(line: string): string {
  const [, key, value = ''] = KEY_LINE.exec(line) ?? [];
  const needsQuotes = /: |:$|(?:^| )#\S|^["'[@*`%]/.test(value) && !YAML_VALUE.test(value);
  return needsQuotes ? `${key}: ${JSON.stringify(value)}` : line.replace(/^\t+/, '  ');
}

function textsOf(entries: JsonObject): FieldTexts {
  const known = Object.entries(entries)
    .map(([key, value]) => ({ ...recogniseHeader(key), text: valueText(value) }))
    .filter(({ text }) => text !== '')
    .sort((first, second) => (first.rank ?? 0) - (second.rank ?? 0));
  const valueOf = (name: string): string | undefined => known.find((entry) => entry.name === name)?.text;
  const texts: FieldTexts = Object.fromEntries(FIELDS.map(({ name }) => [name, valueOf(name)]));
  texts.is_public = visibilityText(texts.is_public, valueOf('private'));
  // Site generators have types and statuses of their own.
  return { ...texts, type: undefined, status: readStatus(texts.status ?? '') };
}

function valueText(value: unknown): string {
  const text = isList(value) ? value.flatMap((entry) => textOf(entry) ?? []).join('; ') : textOf(value);
  return text === undefined || text === 'null' || text === '~' ? '' : text.trim();
}
