/** People write a name in full only now and then: `Zulmira Conceição Prates` is mostly `tia Zulmira`. */
import { searchForm } from './match.js';

const listOf = (words: string): Set<string> => new Set(words.split(/\s+/));

const TITLES =
  listOf(`dona dna seu sr sra senhor senhora tia tio vo vovo avo mae pai mestre mestra cacique paje
  comadre compadre prof professor professora dr dra don senor senora abuela abuelo signor signora zia zio nonna nonno
  mr mrs ms aunt uncle`);
const PARTICLES = listOf('d da das de dos do del della di la van von');
/** With one of these before it, a name is a saint's or a place's. */
const HOLY = listOf('sao santa santo san saint ave virgem virgen');
/** Titles and file names give these capitals too. */
const NO_SURNAME = /^(?:e|y|and|[nae][ao]?s?|em|en|in|at|com|con|with|parte?|.+(?:[aei]ndo|ing))$/;
/** `ZefaLima2` is two words. */
const GAP_AND_WORD = /(\P{L}*)(\p{Lu}+(?!\p{Ll})|\p{Lu}?[^\P{L}\p{Lu}]+|$)/gu;
const NAME = String.raw`\p{Lu}\p{L}{1,30}(?: (?:d[aeio]s? )?\p{Lu}\p{L}{1,30}){0,5}`;
const OTHER_NAME = String.raw`(?:\p{L}{2,8} )?\p{Lu}\p{L}{1,30}`;
const KNOWN_AS = '(?:(?:conhecid|conocid)[oa] (?:como|por)|vulgo|known as|dett[oa])';
const IS = '(?:é|era|es|è|is|was|=)(?: (?:[ao]|la|el))?';
/** Only `told` is surely a name. */
const NICKNAME_FORMS = [
  `(?<name>${NAME}),? \\(?(?:mais )?${KNOWN_AS} ["“]?(?<told>${OTHER_NAME})`,
  `(?<name>${NAME}) ?\\(["“]?(?<other>${OTHER_NAME})["”]?\\)`,
  `(?<name>${NAME})(?:, (?:[ao]|la|el)| ${IS}) (?<other>${OTHER_NAME})`,
  `(?<other>${OTHER_NAME}) ${IS} (?<name>${NAME})`,
].map((form) => new RegExp(form, 'gu'));

/** The words of a typed name, the first name first. None for a single word, which has no shorter form. */
export function partsOfName(name: string): string[] {
  const words = wordsIn(name).map(({ form }) => form);
  const parts = words.filter((word) => !TITLES.has(word) && !PARTICLES.has(word) && word.length > 1);
  return words.length > 1 ? parts : [];
}

/**
 * Whether a text has the first name, two of the parts together, or one after a title, and no other surname follows.
 * `keyOf` gives a word's form in `parts`, which may be digests.
 */
export function holdsShortName(
  text: string,
  parts: string[],
  keyOf = (word: string): string => word,
): boolean {
  if (parts.length === 0) return false;
  const words = wordsIn(text).filter(({ form, isJoined }) => !(isJoined && PARTICLES.has(form)));
  const places = words.map(({ form }) => parts.indexOf(keyOf(form)));
  const goesOn = (at: number): boolean => Boolean(words[at]?.isJoined) && (places[at] ?? -1) >= 0;
  return places.some((place, start) => {
    if (place < 0 || (goesOn(start) && (places[start - 1] ?? -1) >= 0)) return false;
    let end = start + 1;
    while (goesOn(end)) end++;
    const { follows = '', isJoined } = words[start] ?? {};
    if ((isJoined && HOLY.has(follows)) || (words[end]?.isJoined && isSurname(words[end]))) return false;
    if (place === 0 || TITLES.has(follows)) return true;
    return new Set(places.slice(start, end)).size > 1 && !(isJoined && isSurname(words[start - 1]));
  });
}

/** As in `Zulmira Prates (Tia Mira)` or `Zulmira, conhecida como Mira`. Without a title, the words may be a role or a place. */
export function nicknamesIn(written: string): { name: string; nickname: string }[] {
  const text = written.normalize('NFC');
  return NICKNAME_FORMS.flatMap((form) => [...text.matchAll(form)]).flatMap(({ groups = {} }) => {
    const { name = '', told, other = '' } = groups;
    const [first = '', second] = searchForm(other).split(' ');
    const isLikely = TITLES.has(first) ? second : !second && searchForm(name).includes(first);
    return (told ?? isLikely) ? { name, nickname: told ?? other } : [];
  });
}

interface Word {
  form: string;
  /** The form of the word before it. */
  follows: string;
  isCapitalised: boolean;
  /** No punctuation or line break stands before it. */
  isJoined: boolean;
}

function wordsIn(text: string): Word[] {
  const words: Word[] = [];
  for (const [, gap = '', word] of text.normalize('NFC').matchAll(GAP_AND_WORD))
    if (word)
      words.push({
        form: searchForm(word),
        follows: words.at(-1)?.form ?? '',
        isCapitalised: /^\p{Lu}\p{Ll}/u.test(word),
        isJoined: /^[ _-]?$/.test(gap),
      });
  return words;
}

function isSurname(word: Word | undefined): boolean {
  return Boolean(word?.isCapitalised && !NO_SURNAME.test(word.form));
}
