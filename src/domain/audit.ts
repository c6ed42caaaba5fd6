import { Failure } from './failure.js';

export const FINDING_KINDS = [
  'exposed',
  'duplicate',
  'empty',
  'missing_field',
  'similar_tags',
  'location',
  'missing_file',
  'damaged',
] as const;

/** How many of the items have their files read. */
export type Sample = { share: number } | { count: number };

/** `5%`, `0,5%`, or a number of items. */
export function parseSample(value: string): Sample {
  const text = value.trim();
  const percent = Number(/^(\d+(?:[.,]\d+)?) ?%$/.exec(text)?.[1]?.replace(',', '.'));
  if (percent > 0 && percent <= 100) return { share: percent / 100 };
  if (/^[1-9]\d{0,8}$/.test(text)) return { count: Number(text) };
  throw new Failure('bad_sample', { value });
}
