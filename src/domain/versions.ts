/** How two versions of one record differ. */
import { type FieldName, FIELDS } from './field-list.js';
import { type Value, withValueIf } from './history.js';
import { type ContentItem, fileLabel, type Saber } from './saber.js';

export interface FieldChange {
  /** `files` lists their names in order, and `captions` has one `name: caption` for each file that has one. */
  name: FieldName | 'files' | 'captions';
  before: Value;
  after: Value;
}

/** All that a person can change. Times and `is_local` do not count: the mucua moves them by itself. */
export function compareVersions(before: Saber, after: Saber): FieldChange[] {
  const changes: FieldChange[] = [
    ...FIELDS.map(({ name }) => ({ name, before: before[name], after: after[name] })),
    { name: 'files', before: fileNames(before, after), after: fileNames(after, before) },
    { name: 'captions', before: captions(before), after: captions(after) },
  ];
  // A mucua stores an empty field as null or as '', and changes one into the other.
  return changes.filter(
    (change) => JSON.stringify(change.before ?? '') !== JSON.stringify(change.after ?? ''),
  );
}

/** The fields as they were before these changes, which come newest first. */
export function withoutChanges(item: Saber, changes: FieldChange[]): Saber {
  return changes.reduce(
    (each, { name, before, after }) =>
      name === 'files' || name === 'captions' ? each : withValueIf(each, name, after, before),
    item,
  );
}

export function isOlder(record: Pick<Saber, 'last_update'>, other: Pick<Saber, 'last_update'>): boolean {
  return Date.parse(record.last_update ?? '') < Date.parse(other.last_update ?? '');
}

/** All that a record has, as the change of deleting it. */
export function contentsOf(item: Saber): FieldChange[] {
  const all: Omit<FieldChange, 'after'>[] = [
    ...FIELDS.map(({ name }) => ({ name, before: item[name] })),
    { name: 'files', before: item.content.map(fileLabel) },
    { name: 'captions', before: captions(item) },
  ];
  return all.flatMap((field) => (isEmpty(field.before) ? [] : { ...field, after: null }));
}

export function isEmpty(value: Value): boolean {
  return value === null || (typeof value !== 'boolean' && value.length === 0);
}

/** A file that was replaced under its own name is told apart by the end of its checksum. */
function fileNames({ content }: Saber, other: Saber): string[] {
  const wasReplaced = ({ name, hash_sum }: ContentItem): boolean => {
    const sameNamed = other.content.filter((file) => file.name === name);
    return name !== null && sameNamed.length > 0 && sameNamed.every((file) => file.hash_sum !== hash_sum);
  };
  return content.map((file) =>
    wasReplaced(file) ? `${file.name} (${file.hash_sum.replace(/\..*/, '').slice(-8)})` : fileLabel(file),
  );
}

function captions({ content }: Saber): string[] {
  return content.flatMap((file) => (file.caption ? `${fileLabel(file)}: ${file.caption}` : [])).sort();
}
