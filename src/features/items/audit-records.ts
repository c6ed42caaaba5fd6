/** What the records alone show to be wrong. */
import type { Failure } from '../../domain/failure.js';
import { FIELDS, fieldText } from '../../domain/fields.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { lacks, type TagCount } from '../../domain/search.js';
import { shortDigest } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';

/** Without these an item can be neither found nor credited. */
const EXPECTED_FIELDS = ['title', 'author', 'description', 'tags', 'date', 'rights'] as const;

export type Named = Pick<Saber, 'ref' | 'title' | 'kind'>;

export type Finding = { items: Named[] } & (
  | /** The first item is the one to keep. */ { kind: 'duplicate' }
  | { kind: 'empty' }
  | { kind: 'missing_field'; field: (typeof EXPECTED_FIELDS)[number] }
  /** The most used spelling comes first. `items` carry another. */
  | { kind: 'similar_tags'; tags: TagCount[] }
  | { kind: 'location' | 'missing_file' | 'damaged'; files: string[] }
);

export interface Unchecked {
  item: Named;
  file: string;
  failure: Failure;
}

export function namedOf({ ref, title, kind }: Named): Named {
  return { ref, title, kind };
}

/**
 * `digests` are those of the items whose files were all read, by ref. They find twins where sums cannot, and overrule
 * equal sums. The `unsound` have a file that is damaged or could not be read, so no other copy is spare beside them.
 */
export function findingsIn(
  items: Iterable<Saber>,
  digests = new Map<string, string[]>(),
  unsound = new Set<string>(),
): Finding[] {
  const lacking = new Map<string, Named[]>();
  const tagged = new Map<string, Named[]>();
  const twins = new Map<string, Twin[]>();
  const sumOfDigest = new Map<string, string>();

  for (const item of items) {
    const named = namedOf(item);
    for (const field of [...EXPECTED_FIELDS, 'files'] as const)
      if (lacks(item, field)) add(lacking, `${item.kind} ${field}`, named);
    for (const tag of new Set(item.tags)) add(tagged, tag, named);

    const sums = item.content.map(({ hash_sum }) => hash_sum);
    const digest = digests.get(item.ref)?.toSorted().join();
    let key = sums.length > 0 && sums.every(Boolean) ? sums.sort().join() : digest;
    if (digest && key) sumOfDigest.set(digest, (key = sumOfDigest.get(digest) ?? key));
    if (key && !unsound.has(item.ref))
      add(twins, `${item.kind} ${shortDigest(key)}${key.slice(0, 32)}`, twinOf(item, named, digest));
  }

  const of = (field: string): Named[][] =>
    (['midia', 'artigo'] satisfies SaberKind[])
      .map((kind) => lacking.get(`${kind} ${field}`) ?? [])
      .filter(({ length }) => length > 0);
  const counts = [...tagged].map(([tag, { length }]) => ({ tag, count: length }));
  return [
    ...[...twins.values()]
      .filter((group) => group.length > 1 && new Set(group.flatMap(({ digest }) => digest ?? [])).size <= 1)
      .map((group): Finding => ({
        kind: 'duplicate',
        items: group.sort(bestFirst).map(({ named }) => named),
      })),
    ...of('files').map((group): Finding => ({ kind: 'empty', items: group })),
    ...EXPECTED_FIELDS.flatMap((field) =>
      of(field).map((group): Finding => ({ kind: 'missing_field', field, items: group })),
    ),
    ...similarTags(counts).map((tags): Finding => {
      const others = tags.slice(1).flatMap(({ tag }) => tagged.get(tag) ?? []);
      return { kind: 'similar_tags', tags, items: [...new Set(others)] };
    }),
  ];
}

interface Twin {
  named: Named;
  isLocal: boolean;
  described: number;
  created: string;
  digest: string | undefined;
}

function twinOf(item: Saber, named: Named, digest: string | undefined): Twin {
  const fields = FIELDS.filter(({ name }) => fieldText(item, name).trim() !== '');
  const described = fields.length + item.content.filter(({ caption }) => caption).length;
  return { named, isLocal: item.is_local, described, created: item.created ?? '', digest };
}

/** The one whose files are here, then the best described, then the oldest. */
function bestFirst(first: Twin, second: Twin): number {
  return (
    Number(second.isLocal) - Number(first.isLocal) ||
    second.described - first.described ||
    first.created.localeCompare(second.created)
  );
}

function add<T>(groups: Map<string, T[]>, key: string, value: T): void {
  if (!groups.get(key)?.push(value)) groups.set(key, [value]);
}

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
