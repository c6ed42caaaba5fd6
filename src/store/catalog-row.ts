/**
 * One item a line: `summary <tab> folded text <tab> record`. A search reads only the first two parts, so it
 * parses no record but those on its page.
 */
import { crc32 } from 'node:zlib';
import type { Saber } from '../domain/saber.js';
import { fold } from '../domain/text.js';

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
] as const;

/** What filters and orders an item. `sum` is the checksum of its record. */
export type RowSummary = Pick<Saber, (typeof SUMMARY_FIELDS)[number]> & { sum: number };

export function lineOf(item: Saber): Buffer {
  const record = JSON.stringify(item.raw);
  const summary = JSON.stringify([crc32(record), ...SUMMARY_FIELDS.map((field) => item[field])]);
  const text = fold([item.title, item.description, ...item.tags].join(' ')).replace(/\s+/g, ' ');
  return Buffer.from(`${summary}\t${text}\t${record}\n`);
}

export function summaryIn(line: Buffer): RowSummary {
  const values = JSON.parse(line.toString('utf8', 0, line.indexOf(TAB))) as unknown[];
  const [sum, smid, slug, galaxia_smid, mucua_smid, type, title, tags, creator, created, is_public] = values;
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
  } as RowSummary;
}

/** `words` are already folded. */
export function mentions(line: Buffer, words: string[]): boolean {
  if (words.length === 0) return true;
  const start = line.indexOf(TAB) + 1;
  const text = line.toString('utf8', start, line.indexOf(TAB, start));
  return words.every((word) => text.includes(word));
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
