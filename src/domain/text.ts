import { Failure } from './failure.js';

/** For comparing what people type: no accents, no case. */
export function fold(text: string): string {
  return text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
}

export function wordsOf(text: string | undefined): string[] {
  return text?.split(/\s+/).filter(Boolean) ?? [];
}

/** Percent-decoding that leaves a stray `%` as typed. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** `name` is the flag or setting to blame. */
export function wholeNumber(name: string, value: string, least: number, most: number): number {
  const number = /^\d+$/.test(value.trim()) ? Number(value) : NaN;
  if (!(number >= least && number <= most)) throw new Failure('bad_number', { name, value, least, most });
  return number;
}

/** `Áudio` is taken for `audio`. `name` is the argument or setting to blame. */
export function chosen<T extends string>(name: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => fold(candidate) === fold(value));
  if (choice === undefined) throw new Failure('bad_choice', { name, value, choices: choices.join(', ') });
  return choice;
}

/** Those whose texts hold every word. Done here because a mucua's own search minds case and accents. */
export function filterByWords<T>(
  records: T[],
  words: string,
  textsOf: (record: T) => (string | null)[],
): T[] {
  const wanted = wordsOf(fold(words));
  return records.filter((record) => {
    const text = fold(textsOf(record).join(' '));
    return wanted.every((word) => text.includes(word));
  });
}

/** Only its unaccented letters, in lower case, with one space between words. */
export function plainWords(text: string): string {
  return fold(text)
    .replace(/['’]/g, '')
    .replace(/[^a-z]+/g, ' ')
    .trim();
}
