/** Short digests that show whether somebody has changed an item. They are stored, so they must never change. */
import { type FieldName, FIELDS } from '../domain/fields.js';
import type { Saber } from '../domain/saber.js';
import { shortDigest } from '../domain/sums.js';

/** Changes when somebody edits any field. */
export function fieldsFingerprint(saber: Saber): string {
  const texts = FIELDS.map(({ name }) => (name === 'tags' ? saber.tags.toSorted() : plainText(saber, name)));
  return shortDigest(JSON.stringify(texts));
}

/** The same for two records exactly when they have the same fields, files and captions. */
export function itemFingerprint(item: Saber): string {
  return shortDigest(JSON.stringify(comparableValues(item)));
}

export function comparableValues(item: Saber): Record<string, string> {
  const files = JSON.stringify(item.content.map(({ name, hash_sum, caption }) => [name, hash_sum, caption]));
  return { ...Object.fromEntries(FIELDS.map(({ name, column }) => [column, plainText(item, name)])), files };
}

/** The columns in which two records differ, and `files`. */
export function differingParts(before: Saber, after: Saber): string[] {
  const now = comparableValues(after);
  return Object.entries(comparableValues(before)).flatMap(([name, text]) => (now[name] === text ? [] : name));
}

/** Not `fieldText`, which is free to change. */
function plainText(item: Saber, name: FieldName): string {
  const value = item[name];
  return Array.isArray(value) ? value.join(name === 'tags' ? ', ' : '; ') : String(value ?? '');
}
