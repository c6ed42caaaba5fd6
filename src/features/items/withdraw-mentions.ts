/** Which items mention a person: in their records, in this computer's imports, or inside their documents. */
import { recoverable } from '../../domain/failure.js';
import { addIfNew, groupBy } from '../../domain/lists.js';
import {
  type FieldText,
  type Found,
  holdsWhole,
  type SearchedField,
  searchedTexts,
  type Term,
  termsOf,
} from '../../domain/match.js';
import { type Saber, textFileOf } from '../../domain/saber.js';
import { holdsShortName, nicknamesIn, partsOfName } from '../../domain/short-name.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import { fetchTexts, storedSource } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { readUnlisted } from '../../engine/unlisted.js';
import { captionsIn } from '../../files/caption-list.js';
import { listMocambolas } from '../directory/mocambolas.js';
import { mucuaLayers } from '../map/map.js';
import { type Document, documentsOf, readDocuments, type ToRead, type Unread } from './withdraw-documents.js';
import { type ImportedFile, importedFiles } from './withdraw-imports.js';
import { FileIndex, type Placed } from './withdraw-pointers.js';

/** The places that are no field of an item. */
export const OTHER_FIELDS = [
  'original_path',
  'taken_out',
  'sheet_row',
  'file_text',
  'file_tags',
  'transcript',
] as const;
export type MentionField = SearchedField | (typeof OTHER_FIELDS)[number];

export interface Mention {
  item: Saber;
  found: Found<MentionField>;
  /** It may be other people's: a namesake's, a group's photo, a text with a passing mention, or one of several files of one name. */
  isDoubtful?: boolean;
}

/** The typed words, as each of them must be found, and as the parts of a name. */
interface Person {
  terms: Term[];
  parts: string[];
}

export interface Mentions {
  found: Mention[];
  /** Files that may hold the words. */
  unread: Unread[];
  /** The other names that these items give the person. */
  nicknames: string[];
}

/** Private items are read too: once hidden, they must still be found for erasing. */
export async function findMentions(
  connection: Connection,
  pages: () => Iterable<Saber[]>,
  isListed: (smid: string) => boolean,
  words: string,
): Promise<Mentions> {
  const mentions = await mentionsOf(connection, pages, isListed, words);
  const smids = new Set(mentions.found.map(({ item }) => item.smid));
  for (const nickname of mentions.nicknames)
    for (const mention of (await mentionsOf(connection, pages, isListed, nickname)).found)
      if (addIfNew(smids, mention.item.smid)) mentions.found.push({ ...mention, isDoubtful: true });
  return mentions;
}

async function mentionsOf(
  connection: Connection,
  pages: () => Iterable<Saber[]>,
  isListed: (smid: string) => boolean,
  words: string,
): Promise<Mentions> {
  const person = { terms: termsOf(words), parts: partsOfName(words) };
  const { telling, paths } = await readImports(connection, person.terms);
  const found = new Map<string, Mention>();
  const unread: Unread[] = [];
  const nicknames = new Set<string>();
  const add = (item: Saber, documents: Document[] = []): void => {
    const imported = keysOf(item).flatMap((key) => telling.get(key) ?? []);
    const texts: FieldText<MentionField>[] = [
      // Who uploaded an item is no mention. A text counts with its comments and links, which anybody can read.
      ...searchedTexts(item, storedSource(connection, item)).filter(([field]) => field !== 'creator'),
      ...imported.flatMap((file) => file.texts),
      ...documents.map(({ isTags, text }): FieldText<MentionField> => [
        isTags ? 'file_tags' : 'file_text',
        text,
      ]),
    ];
    const mention = mentionIn(texts, person);
    if (!mention) return;
    for (const { name, nickname } of texts.flatMap(([, text]) => nicknamesIn(text)))
      if (isNamedIn(name, person)) nicknames.add(nickname);
    const showsOthers = [...imported, ...documents].some(({ people = [] }) =>
      people.some((name) => !isNamedIn(name, person)),
    );
    mention.isDoubtful ||= showsOthers || ['file_text', 'text'].includes(mention.found.field);
    found.set(item.smid, { item, ...mention });
  };

  const toOpen: ToRead[] = [];
  const placed: Placed[] = [];
  const look = async (items: Saber[]): Promise<void> => {
    await fetchTexts(connection, items);
    for (const item of items) {
      add(item);
      const file = item.kind === 'artigo' ? textFileOf(item) : undefined;
      if (file && storedSource(connection, item) === undefined) unread.push({ item, file, reason: 'unread' });
      // Also of an item that is found already: it may speak of other files, or show other people.
      const files = documentsOf(item);
      if (files.length > 0) toOpen.push({ item, files });
      const known = keysOf(item).flatMap((key) => paths.get(key) ?? []);
      const names = item.content.flatMap(({ name }) =>
        name && !known.some((path) => path.endsWith(`/${name}`)) ? name : [],
      );
      for (const path of new Set([...known, ...names])) placed.push({ smid: item.smid, path });
    }
  };
  for (const page of pages()) await look(page);
  const expected = [...telling.values()].flatMap((files) => files.flatMap(({ item }) => item ?? []));
  const unlisted = (await readUnlisted(connection, { isListed, expected })).items;
  await look(unlisted);

  const [index, byItem] = [new FileIndex(placed), groupBy(placed, ({ smid }) => smid)];
  const pointed = new Map<string, Omit<Mention, 'item'>>();
  await readDocuments(connection, toOpen, (item, documents, left) => {
    add(item, documents);
    unread.push(...left);
    for (const document of documents) {
      const name = document.file.name ?? '';
      const path = byItem.get(item.smid)?.find(({ path }) => path.endsWith(`/${name}`))?.path ?? name;
      for (const { smids, text } of pointersIn(document, path, index, person)) {
        const mention = mentionIn([text], person);
        const isDoubtful = smids.length > 1 || Boolean(mention?.isDoubtful);
        for (const smid of smids)
          if (mention && pointed.get(smid)?.isDoubtful !== false)
            pointed.set(smid, { ...mention, isDoubtful });
        // A transcript goes with its recording.
        if (text[0] === 'transcript' && smids.length === 1)
          Object.assign(found.get(item.smid) ?? {}, { isDoubtful });
      }
    }
  });
  for (const page of pointed.size > 0 ? [pages(), [unlisted]] : [])
    for (const items of page)
      for (const item of items) {
        const mention = pointed.get(item.smid);
        if (mention && !found.has(item.smid)) found.set(item.smid, { item, ...mention });
      }
  return { found: [...found.values()], unread, nicknames: [...nicknames] };
}

/** An item that `undo` or a restore made again has another smid, and the same files. */
function keysOf({ smid, content }: Saber): string[] {
  return [smid, ...content.flatMap(({ hash_sum, size }) => (size === 0 ? [] : bytesKeyOf(hash_sum)))];
}

interface Pointer {
  smids: string[];
  text: FieldText<MentionField>;
}

/** The items that a document speaks of, where it holds the words. */
function pointersIn(
  { text, rows, isTags }: Document,
  path: string,
  index: FileIndex,
  person: Person,
): Pointer[] {
  if (isTags || !isNamedIn(text, person)) return [];
  const captions =
    rows.length > 0 ? rows.map((names) => ({ names, text: names.join('; ') })) : captionsIn(text);
  const listed = captions
    .filter((caption) => isNamedIn(caption.text, person))
    .flatMap((caption) =>
      index
        .inRow(caption.names, path)
        .map((smids): Pointer => ({ smids, text: ['sheet_row', caption.text] })),
    );
  return rows.length > 0 ? listed : [{ smids: index.beside(path), text: ['transcript', text] }, ...listed];
}

/** By an item's smid and by a file's sums: the imported files that hold any of the words, and where every file came from. */
async function readImports(
  connection: Connection,
  terms: Term[],
): Promise<{ telling: Map<string, ImportedFile[]>; paths: Map<string, string[]> }> {
  const [telling, paths] = [new Map<string, ImportedFile[]>(), new Map<string, string[]>()];
  for await (const file of importedFiles(await foldersOfAll(connection))) {
    const tells = file.texts.some(([, text]) => holdsAny(text, terms));
    for (const key of [file.smid, ...file.sums]) {
      if (tells && !telling.get(key)?.push(file)) telling.set(key, [file]);
      if (file.path && !paths.get(key)?.push(file.path)) paths.set(key, [file.path]);
    }
  }
  return { telling, paths };
}

function holdsAny(text: string, terms: Term[]): boolean {
  return holdsWhole(text, [terms.flat()]);
}

function isNamedIn(text: string, { terms, parts }: Person): boolean {
  return holdsWhole(text, terms) || (holdsAny(text, terms) && holdsShortName(text, parts));
}

/** It is beyond doubt only where one text has all the words, and not as parts of other names. */
function mentionIn(texts: FieldText<MentionField>[], person: Person): Omit<Mention, 'item'> | undefined {
  const { terms, parts } = person;
  const telling = texts.filter(([, text]) => holdsAny(text, terms));
  const whole = telling.find(
    ([, text]) => holdsWhole(text, terms) && (parts.length === 0 || holdsShortName(text, parts)),
  );
  const isScattered = holdsWhole(telling.map(([, text]) => text).join('\n'), terms);
  const [field, text = ''] =
    whole ??
    telling.find(([, text]) => isNamedIn(text, person)) ??
    (isScattered ? telling[0] : undefined) ??
    [];
  return field && { found: { field, excerpt: excerptOf(text, terms) }, isDoubtful: !whole };
}

/** It starts at the name, and where its words are together if they ever are, so that a namesake shows in a narrow column. */
function excerptOf(text: string, terms: Term[]): string {
  const words = text.split(/[\s;,:="|/<>]+/).filter(Boolean);
  const from = (at: number): string => words.slice(at, at + terms.length + 1).join(' ');
  const starts = (word: string): boolean => holdsAny(word, terms);
  const together = words.findIndex((word, at) => starts(word) && holdsWhole(from(at), terms));
  return from(together < 0 ? Math.max(0, words.findIndex(starts)) : together);
}

/** The accounts and the map's layers that hold the words. `undefined` where the mucua did not say. */
export async function mentionsOutsideItems(
  connection: Connection,
  words: string,
): Promise<Record<'accounts' | 'layers', string[] | undefined>> {
  const holds = (...texts: unknown[]): boolean => holdsWhole(JSON.stringify(texts), termsOf(words));
  const unknown = (error: unknown): [] | undefined =>
    recoverable(error).kind === 'not_offered' ? [] : undefined;
  const [accounts, layers] = await Promise.all([
    listMocambolas(connection).catch(unknown),
    mucuaLayers(connection).catch(unknown),
  ]);
  return {
    accounts: accounts?.flatMap(({ username, name }) => (holds(username, name) ? username : [])),
    layers: layers?.flatMap(({ name, features }) =>
      holds(name) || features.some(({ properties }) => holds(Object.values(properties))) ? name : [],
    ),
  };
}
