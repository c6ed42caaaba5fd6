import { fold, wordsOf } from '../../domain/text.js';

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
