/** What the records alone show to be wrong. */
import { parse } from 'node:path';
import type { Failure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/field-list.js';
import { FIELDS, fieldText } from '../../domain/fields.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import { lacks, type TagCount } from '../../domain/search.js';
import { shortDigest } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';
import { looseName } from '../../engine/send/placement.js';

/** Without these an item can be neither found nor credited. */
const EXPECTED_FIELDS = ['title', 'author', 'description', 'tags', 'date', 'rights'] as const;

export type AuditedItem = Pick<Saber, 'ref' | 'title' | 'kind'>;

export type Finding = { items: AuditedItem[] } & (
  | /** The first item is the one to keep. `spare` are those that add nothing to it. */ {
      kind: 'duplicate';
      spare: AuditedItem[];
    }
  | { kind: 'empty' }
  | { kind: 'missing_field'; field: (typeof EXPECTED_FIELDS)[number] }
  /** The most used spelling comes first. `items` carry another. */
  | { kind: 'similar_tags'; tags: TagCount[] }
  | { kind: 'exposed' | 'location' | 'missing_file' | 'damaged'; files: string[] }
);

export interface Unchecked {
  item: AuditedItem;
  file: string;
  failure: Failure;
}

export function auditedItemOf({ ref, title, kind }: AuditedItem): AuditedItem {
  return { ref, title, kind };
}

/**
 * `digests` are those of the items whose files were all read, by ref. They find duplicates where checksums cannot, and overrule
 * equal checksums. An item `withBadFile` is never a duplicate, since the other copy may be the only good one.
 */
export function findingsIn(
  items: Iterable<Saber>,
  digests = new Map<string, string[]>(),
  withBadFile = new Set<string>(),
): Finding[] {
  const lacking = new Map<string, AuditedItem[]>();
  const tagged = new Map<string, AuditedItem[]>();
  const duplicates = new Map<string, Duplicate[]>();
  const keyByDigest = new Map<string, string>();

  for (const item of items) {
    const named = auditedItemOf(item);
    for (const field of [...EXPECTED_FIELDS, 'files'] as const)
      if (lacks(item, field)) add(lacking, `${item.kind} ${field}`, named);
    for (const tag of new Set(item.tags)) add(tagged, tag, named);

    const checksums = item.content.map(({ hash_sum }) => hash_sum);
    const digest = digests.get(item.ref)?.toSorted().join();
    let key = checksums.length > 0 && checksums.every(Boolean) ? checksums.sort().join() : digest;
    if (digest && key) keyByDigest.set(digest, (key = keyByDigest.get(digest) ?? key));
    if (key && !withBadFile.has(item.ref))
      add(
        duplicates,
        `${item.kind} ${shortDigest(key)}${key.slice(0, 32)}`,
        duplicateOf(item, named, digest),
      );
  }

  const groupsLacking = (field: string): AuditedItem[][] =>
    (['midia', 'artigo'] satisfies SaberKind[])
      .map((kind) => lacking.get(`${kind} ${field}`) ?? [])
      .filter(({ length }) => length > 0);
  const counts = [...tagged].map(([tag, { length }]) => ({ tag, count: length }));
  return [
    ...duplicateFindings(
      items,
      [...duplicates.values()].filter(
        (group) => group.length > 1 && new Set(group.flatMap(({ digest }) => digest ?? [])).size <= 1,
      ),
    ),
    ...groupsLacking('files').map((group): Finding => ({ kind: 'empty', items: group })),
    ...EXPECTED_FIELDS.flatMap((field) =>
      groupsLacking(field).map((group): Finding => ({ kind: 'missing_field', field, items: group })),
    ),
    ...similarTags(counts).map((tags): Finding => {
      const others = tags.slice(1).flatMap(({ tag }) => tagged.get(tag) ?? []);
      return { kind: 'similar_tags', tags, items: [...new Set(others)] };
    }),
  ];
}

interface Duplicate {
  named: AuditedItem;
  isLocal: boolean;
  filledFields: number;
  created: string;
  digest: string | undefined;
}

function duplicateOf(item: Saber, named: AuditedItem, digest: string | undefined): Duplicate {
  const fields = FIELDS.filter(({ name }) => fieldText(item, name).trim() !== '');
  const filledFields = fields.length + item.content.filter(({ caption }) => caption).length;
  return { named, isLocal: item.is_local, filledFields, created: item.created ?? '', digest };
}

/** It walks `items` again, so that only the records of duplicates are held. */
function duplicateFindings(items: Iterable<Saber>, groups: Duplicate[][]): Finding[] {
  const refs = new Set(groups.flat().map(({ named }) => named.ref));
  const records = new Map<string, Saber>();
  if (refs.size > 0) for (const item of items) if (refs.has(item.ref)) records.set(item.ref, item);
  return groups.map((group) => {
    const named = group.sort(bestFirst).map((each) => each.named);
    const [kept, ...others] = named.flatMap(({ ref }) => records.get(ref) ?? []);
    const spare = others.filter((twin) => kept && addsNothing(twin, kept)).map(auditedItemOf);
    return { kind: 'duplicate', items: named, spare };
  });
}

/** Whether `kept` says all that `twin` says, to the same people. A title that is only its file's name says nothing. */
function addsNothing(twin: Saber, kept: Saber): boolean {
  const captionsOf = ({ content }: Saber): string[] => content.flatMap(({ caption }) => caption ?? []);
  const isFileName = (title: string): boolean =>
    twin.content.some(({ name }) => name && looseName(parse(name).name) === looseName(title));
  const isSaid = (name: FieldName): boolean => {
    const value = twin[name];
    if (Array.isArray(value)) return value.every((each) => (kept[name] as string[]).includes(each));
    const text = fieldText(twin, name).trim();
    if (text === '' || text === fieldText(kept, name).trim()) return true;
    return name === 'title' ? isFileName(text) : name === 'status' && text === 'draft';
  };
  return (
    twin.galaxia_smid === kept.galaxia_smid &&
    twin.is_public === kept.is_public &&
    FIELDS.every(({ name }) => isSaid(name)) &&
    captionsOf(twin).every((caption) => captionsOf(kept).includes(caption))
  );
}

/** The one whose files are here, then the best described, then the oldest. */
function bestFirst(first: Duplicate, second: Duplicate): number {
  return (
    Number(second.isLocal) - Number(first.isLocal) ||
    second.filledFields - first.filledFields ||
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
    const key = simplifiedTag(each.tag);
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  for (const key of groups.keys()) {
    for (const typo of typosOf(key)) {
      const [own, other] = [groups.get(key), groups.get(typo)];
      if (!own || !other || own === other) continue;
      for (const each of other) groups.set(simplifiedTag(each.tag), own);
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

function simplifiedTag(tag: string): string {
  // A mark between digits has a meaning: 1.5 is not 15.
  const letters = fold(tag).replace(/(?<!\d)[\s\p{P}]|[\s\p{P}](?!\d)/gu, '');
  return letters.replace(/(?<=\p{L}{3})s$/u, '') || tag;
}

function typosOf(word: string): string[] {
  if (word.length < SHORTEST_MISTYPED || word.length > LONGEST_MISTYPED || /\d/.test(word)) return [];
  return Array.from({ length: word.length }, (_, at) => [
    word.slice(0, at) + word.slice(at + 1),
    word.slice(0, at) + word.charAt(at + 1) + word.charAt(at) + word.slice(at + 2),
  ]).flat();
}
