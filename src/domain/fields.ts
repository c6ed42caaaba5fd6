import { type DateOrder, dateOrderOf, readDate } from './dates.js';
import { Failure } from './failure.js';
import { type FieldName, FIELDS } from './field-list.js';
import { readStatus, readType, readVisibility } from './field-words.js';
import { namesText, parseNames, parseTags, tagsText } from './lists.js';
import type { Locale } from './locale.js';
import { readLocation } from './locations.js';
import type { Fields, Saber } from './saber.js';
import { fold } from './text.js';

export { type FieldDefinition, type FieldName, FIELDS } from './field-list.js';

export type FieldTexts = Partial<Record<FieldName, string>>;

/** Reads fields as people type them. An empty text clears, but says nothing of a type, status or visibility. */
export function fieldsFrom(texts: FieldTexts, locale: Locale): Fields {
  const fields: Fields = {};
  for (const { name, column, shape, choices } of FIELDS) {
    const value = texts[name] === undefined ? undefined : cleanText(texts[name]);
    if (value === undefined || (value === '' && (shape === 'choice' || shape === 'switch'))) continue;
    if (name === 'type' && value === 'artigo') continue;
    const read = readField(name, value, dateOrderOf(locale));
    if (read !== undefined) Object.assign(fields, { [name]: read });
    else if (name === 'date') throw new Failure('bad_date', { name, value });
    else if (name === 'location') throw new Failure('bad_location', { name, value });
    else
      throw new Failure('bad_choice', { name: column, value, choices: choices?.join(', ') ?? 'true, false' });
  }
  return fields;
}

/** A no-break space, pasted from a web page, would hide its words from the mucua's search. */
export function cleanText(text: string): string {
  return text
    .normalize('NFC')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/\r\n?/g, '\n')
    .trim();
}

/** `undefined` when a clean text is no value of that field, or could be more than one. */
export function readField(name: FieldName, text: string, order: DateOrder): Fields[FieldName] {
  switch (name) {
    case 'tags':
      return parseTags(text);
    case 'contributor':
      return parseNames(text);
    case 'type':
      return readType(text);
    case 'status':
      return readStatus(text);
    case 'is_public':
      return readVisibility(text);
    case 'location':
      return readLocation(text);
    case 'date': {
      const date = text === '' ? { value: '' } : readDate(text, order);
      return date?.doubt === 'century' || date?.doubt === 'serial' ? undefined : date?.value;
    }
    default:
      return text;
  }
}

/** A field as `fieldsFrom` reads it back. */
export function fieldText(item: Saber | Fields, name: FieldName): string {
  const value = item[name];
  if (!Array.isArray(value)) return String(value ?? '');
  return name === 'tags' ? tagsText(value) : namesText(value);
}

/** The part of `wanted` that `item` does not hold yet. */
export function changedFields(item: Saber, wanted: Fields): Fields {
  const changed = statedNames(wanted, item).filter(
    (name) => cleanText(fieldText(wanted, name)) !== cleanText(fieldText(item, name)),
  );
  return Object.fromEntries(changed.map((name) => [name, wanted[name]]));
}

/** The mucua drops unknown fields without a word. */
export function unstoredFields(sent: Fields, stored: Saber): FieldName[] {
  return statedNames(sent, stored).filter((name) => essenceOf(sent, name) !== essenceOf(stored, name));
}

/** The same for a field as it was sent and as the mucua keeps it: it may reorder or lower-case a list, and add a time to a day. */
export function essenceOf(item: Saber | Fields, name: FieldName): string {
  const value = item[name];
  if (Array.isArray(value)) return [...new Set(value.map(fold))].sort().join();
  const text = cleanText(fieldText(item, name));
  return name === 'date' ? text.replace(/T00:00.*/, '') : text;
}

/** A description with those of the lines that it lacks. */
export function withLines(description: string | undefined, lines: string[]): string {
  const text = description ?? '';
  const held = cleanText(text);
  const lacking = lines.filter((line) => !`\n${held}\n`.includes(`\n${line}\n`));
  return lacking.length > 0 ? `${held}\n\n${lacking.join('\n')}`.trim() : text;
}

function statedNames(fields: Fields, item: Saber): FieldName[] {
  const names = FIELDS.map(({ name }) => name).filter((name) => fields[name] !== undefined);
  return item.kind === 'artigo' ? names.filter((name) => name !== 'type') : names;
}
