/** How typed words find an item. The same rules serve every command and screen. */
import anyAscii from 'any-ascii';
import { isObject, textOf } from './json.js';
import type { Saber } from './saber.js';
import { wordsOf } from './text.js';

const NOT_ASCII = /[^\0-\x7f]/;
const APOSTROPHES = /['`´‘’‛′ʹʻʼʽˈꞋꞌ]/g;
const UNSEEN = /[\u00ad\u200b-\u200d\u2060\ufeff]/g;
/** A hyphen between digits stays, or `2019-04-03` would hold the year 1904. */
const HYPHENS = /(?<!\d)-|-(?!\d)/g;
const EXCERPT_LEAD = 2;
const EXCERPT_WORDS = 12;

/** Without case, accents, apostrophes, hyphens, or Latin letters that a keyboard lacks. Other scripts stay. */
export function searchForm(text: string, joiner = ''): string {
  let plain = text.replace(APOSTROPHES, joiner);
  if (NOT_ASCII.test(plain)) {
    plain = plain
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .replace(UNSEEN, '')
      .replace(/[‐-―−]/g, '-')
      .replace(/[^\0-\x7f]/gu, (letter) => (/\p{Script=Latin}/u.test(letter) ? anyAscii(letter) : letter))
      .replace(APOSTROPHES, joiner);
  }
  return plain.toLowerCase().replace(HYPHENS, joiner).replace(/\s+/g, ' ');
}

/** One typed word, in each form that finds it: `guarda-chuva` finds `guardachuva` and `guarda chuva`. */
export type Term = string[];

export function termsOf(keywords: string | undefined): Term[] {
  const typed = wordsOf(keywords);
  const terms = typed
    .map((word) => [...new Set([searchForm(word), searchForm(word, ' ').trim()])].filter(Boolean))
    .filter((forms) => forms.length > 0);
  // Punctuation alone must find nothing, rather than everything.
  return terms.length === 0 && typed.length > 0 ? [[]] : terms;
}

/** `form` comes from `searchForm`. */
export function holdsAll(form: string, terms: Term[]): boolean {
  return terms.every((forms) => forms.some((each) => form.includes(each)));
}

/** As `holdsAll`, for text as it was written, but `ana` is not in `banana`. It is in `Ana-Maria`, `AnaMaria` and `ana_01.jpg`. */
export function holdsWhole(text: string, terms: Term[]): boolean {
  const apart = text.replace(/(\p{Ll}\p{M}*)(?=\p{Lu})/gu, '$1 ');
  const forms = `${searchForm(text)} ${searchForm(text, ' ')} ${apart === text ? '' : searchForm(apart)}`;
  const edge = (letter = ''): string => (/\d/.test(letter) ? '\\d' : '\\p{L}');
  const isWhole = (form: string): boolean =>
    forms.includes(form) &&
    new RegExp(
      `(?<!${edge(form[0])})${form.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}(?!${edge(form.at(-1))})`,
      'u',
    ).test(forms);
  return terms.every((term) => term.some(isWhole));
}

const PLAIN_FIELDS = [
  'author',
  'date',
  'location',
  'mocambo',
  'description',
  'publisher',
  'relation',
  'rights',
  'language',
  'creator',
] as const;

export type SearchedField =
  | (typeof PLAIN_FIELDS)[number]
  | 'title'
  | 'tags'
  | 'contributor'
  | 'files'
  | 'caption'
  | 'metadata'
  | 'text';

export type FieldText<Field = SearchedField> = [field: Field, text: string];

/** All that words are matched against, the most telling first. `text` is an artigo's. */
export function searchedTexts(item: Saber, text = ''): FieldText[] {
  const { metadata } = item.raw;
  const values = isObject(metadata) ? Object.values(metadata) : [metadata];
  const texts: FieldText[] = [
    ['title', item.title],
    ['tags', item.tags.join(', ')],
    ...PLAIN_FIELDS.map((field): FieldText => [field, item[field] ?? '']),
    ['contributor', item.contributor.join('; ')],
    ['caption', item.content.flatMap(({ caption }) => caption ?? []).join('; ')],
    ['files', item.content.flatMap(({ name }) => name ?? []).join(', ')],
    ['metadata', values.flatMap((value) => textOf(value) ?? []).join('; ')],
    ['text', text],
  ];
  return texts.filter(([, each]) => each);
}

export function searchFormOf(item: Saber): string {
  return searchForm(
    searchedTexts(item)
      .map(([, text]) => text)
      .join(' '),
  );
}

export interface Found<Field = SearchedField> {
  field: Field;
  /** The field's text, from just before the match. */
  excerpt: string;
}

/** Where the words are. A word that the title does not show comes first, since the title is on view anyway. */
export function whereFound<Field>(texts: FieldText<Field>[], terms: Term[]): Found<Field> | undefined {
  const forms = texts.map(([, text]) => searchForm(text));
  const places = terms.flatMap((term) => {
    const [field, text] = texts[forms.findIndex((form) => holdsAll(form, [term]))] ?? [];
    return field && text ? [{ field, text, term }] : [];
  });
  const place = places.find(({ field }) => field !== 'title') ?? places[0];
  return place && { field: place.field, excerpt: excerptOf(place.text, place.term) };
}

function excerptOf(text: string, term: Term): string {
  const words = wordsOf(text);
  const firstWords = term.map((form) => form.split(' ')[0] ?? form);
  const at = words.findIndex((word) => holdsAll(searchForm(word), [firstWords]));
  const start = Math.max(0, at - EXCERPT_LEAD);
  const end = start + EXCERPT_WORDS;
  return `${start > 0 ? '…' : ''}${words.slice(start, end).join(' ')}${end < words.length ? '…' : ''}`;
}
