import type { TagCount } from '../../../domain/search.js';
import { fold } from '../../../domain/text.js';

/** In a shorter word, one letter more or less is usually another word. */
const SHORTEST_MISTYPED = 6;
const LONGEST_MISTYPED = 60;

/**
 * Groups the tags that differ only in case, accents, punctuation or a final `s`, or by one letter dropped or two
 * swapped. The most used of each group comes first.
 */
export function similarTags(counts: TagCount[]): TagCount[][] {
  const groups = new Map<string, TagCount[]>();
  for (const each of counts) {
    const key = essenceOf(each.tag);
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  for (const key of groups.keys()) {
    for (const slip of slipsOf(key)) {
      const [own, other] = [groups.get(key), groups.get(slip)];
      if (!own || !other || own === other) continue;
      for (const each of other) groups.set(essenceOf(each.tag), own);
      own.push(...other);
    }
  }
  const capitals = ({ tag }: TagCount): number => Number(tag !== tag.toLowerCase());
  // People drop accents far more often than they add them.
  const accents = ({ tag }: TagCount): number => Number(tag.toLowerCase() !== fold(tag));
  return [...new Set(groups.values())]
    .filter(({ length }) => length > 1)
    .map((group) =>
      group.sort(
        (first, second) =>
          second.count - first.count ||
          capitals(first) - capitals(second) ||
          accents(second) - accents(first),
      ),
    );
}

function essenceOf(tag: string): string {
  // A mark between digits has a meaning: 1.5 is not 15.
  const letters = fold(tag).replace(/(?<!\d)[\s\p{P}]|[\s\p{P}](?!\d)/gu, '');
  return letters.replace(/(?<=\p{L}{3})s$/u, '') || tag;
}

function slipsOf(word: string): string[] {
  if (word.length < SHORTEST_MISTYPED || word.length > LONGEST_MISTYPED || /\d/.test(word)) return [];
  return Array.from({ length: word.length }, (_, at) => [
    word.slice(0, at) + word.slice(at + 1),
    word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  ]).flat();
}
