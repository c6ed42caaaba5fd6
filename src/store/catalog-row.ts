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
  // In the order of `SUMMARY_FIELDS`. It is written out because it runs for every row.
  return {
    sum: values[0],
    smid: values[1],
    slug: values[2],
    galaxia_smid: values[3],
    mucua_smid: values[4],
    type: values[5],
    title: values[6],
    tags: values[7],
    creator: values[8],
    created: values[9],
    is_public: values[10],
    is_local: values[11],
    status: values[12],
    author: values[13],
    date: values[14],
    location: values[15],
    mocambo: values[16],
    rights: values[17],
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
