/**
 * One item a line: `summary <tab> folded text <tab> record`. A search reads only the first two parts, so it
 * parses no record but those on its page.
 */
import { crc32 } from 'node:zlib';
import { searchFormOf } from '../domain/match.js';
import type { Saber } from '../domain/saber.js';

const TAB = 9;
const SUMMARY_FIELDS = [
  'smid',
  'slug',
  'galaxia_smid',
  'mucua_smid',
  'type',
  'title',
  'tags',
  'creator',
  'created',
  'is_public',
  'is_local',
  'status',
  'author',
  'date',
  'location',
  'mocambo',
  'rights',
] as const;

/** What filters, orders and counts an item. `sum` is the checksum of its record. */
export type RowSummary = Pick<Saber, (typeof SUMMARY_FIELDS)[number]> & { sum: number };

export function lineOf(item: Saber): Buffer {
  const record = JSON.stringify(item.raw);
  const summary = JSON.stringify([crc32(record), ...SUMMARY_FIELDS.map((field) => item[field])]);
  return Buffer.from(`${summary}\t${searchFormOf(item)}\t${record}\n`);
}

export function summaryIn(line: Buffer): RowSummary {
  const values = JSON.parse(line.toString('utf8', 0, line.indexOf(TAB))) as unknown[];
  const [sum, smid, slug, galaxia_smid, mucua_smid, type, title, tags, creator, created, is_public] = values;
  const [is_local, status, author, date, location, mocambo, rights] = values.slice(11);
  return {
    sum,
    smid,
    slug,
    galaxia_smid,
    mucua_smid,
    type,
    title,
    tags,
    creator,
    created,
    is_public,
    is_local,
    status,
    author,
    date,
    location,
    mocambo,
    rights,
  } as RowSummary;
}

/** All the item's fields, as `searchForm` gives them. */
export function formIn(line: Buffer): string {
  const start = line.indexOf(TAB) + 1;
  return line.toString('utf8', start, line.indexOf(TAB, start));
}

export function isIntact(line: Buffer, { sum }: RowSummary): boolean {
  return crc32(recordBytes(line)) === sum;
}

export function recordIn(line: Buffer): unknown {
  return JSON.parse(recordBytes(line).toString());
}

function recordBytes(line: Buffer): Buffer {
  return line.subarray(line.indexOf(TAB, line.indexOf(TAB) + 1) + 1, -1);
}
