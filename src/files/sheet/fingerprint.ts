/** A cell that tells, when a sheet comes back, which fields of its row's item have changed since it was written. */
import { crc32 } from 'node:zlib';
import { essenceOf, type FieldName, FIELDS } from '../../domain/fields.js';
import type { Fields, Saber } from '../../domain/saber.js';

/** The format's version. It also keeps a spreadsheet from taking the cell for a number. */
const PREFIX = 'v1';
const UNKNOWN = '_';
/** The mucua chooses these for an item that was sent without them. */
const CHOSEN_BY_MUCUA: FieldName[] = ['type', 'status', 'language'];

export function rowFingerprint(item: Saber | Fields): string {
  const prints = FIELDS.map(({ name }) =>
    item[name] === undefined && CHOSEN_BY_MUCUA.includes(name) ? UNKNOWN : printOf(item, name),
  );
  return [PREFIX, ...prints].join('.');
}

/** `undefined` when the cell is no fingerprint. */
export function changedSince(cell: string | undefined, item: Saber): FieldName[] | undefined {
  const [prefix, ...prints] = cell?.split('.') ?? [];
  if (prefix !== PREFIX || prints.length !== FIELDS.length) return undefined;
  return FIELDS.flatMap(({ name }, at) =>
    [UNKNOWN, printOf(item, name)].includes(prints[at] ?? '') ? [] : name,
  );
}

function printOf(item: Saber | Fields, name: FieldName): string {
  if (name === 'is_public') return item.is_public === false ? '0' : '1';
  const text = essenceOf(item, name);
  return text && crc32(text).toString(36).slice(-4);
}
