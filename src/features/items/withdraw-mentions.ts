/** Which items mention a person: in their records, in this computer's imports, or inside their documents. */
import { recoverable } from '../../domain/failure.js';
import {
  type FieldText,
  type Found,
  holdsWhole,
  type SearchedField,
  searchedTexts,
  type Term,
  termsOf,
  whereFound,
} from '../../domain/match.js';
import { type Saber, textFileOf } from '../../domain/saber.js';
import { fetchTexts, storedSource } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import { readUnlisted } from '../../engine/unlisted.js';
import { listMocambolas } from '../directory/mocambolas.js';
import { mucuaLayers } from '../map/map.js';
import { documentsOf, readDocuments, type Unread } from './withdraw-documents.js';
import { type ImportedFile, importedFiles, type ImportField } from './withdraw-imports.js';

export type MentionField = SearchedField | ImportField | 'file_text';

export interface Mentions {
  found: { item: Saber; found: Found<MentionField> }[];
  /** Files that may hold the words, of items that do not otherwise. */
  unread: Unread[];
}

/** Private items are read too: once hidden, they must still be found for erasing. */
export async function findMentions(
  connection: Connection,
  pages: Iterable<Saber[]>,
  isListed: (smid: string) => boolean,
  words: string,
): Promise<Mentions> {
  const terms = termsOf(words);
  const imported = await tellingImports(connection, terms);
  const mentions: Mentions = { found: [], unread: [] };
  const isAdded = (item: Saber, inFiles = ''): boolean => {
    // An item that `undo` or a restore made again has another smid, and the same files.
    const keys = [item.smid, ...item.content.flatMap(({ hash_sum, size }) => (size === 0 ? [] : hash_sum))];
    const texts: FieldText<MentionField>[] = [
      // Who uploaded an item is no mention. A text counts with its comments and links, which anybody can read.
      ...searchedTexts(item, storedSource(connection, item)).filter(([field]) => field !== 'creator'),
      ['file_text', inFiles],
      ...keys.flatMap((key) => imported.get(key) ?? []).flatMap((file) => file.texts),
    ];
    const found = mentionIn(texts, terms);
    if (found) mentions.found.push({ item, found });
    return found !== undefined;
  };

  const toOpen: Saber[] = [];
  const look = async (items: Saber[]): Promise<void> => {
    await fetchTexts(connection, items);
    for (const item of items) {
      if (isAdded(item)) continue;
      const file = item.kind === 'artigo' ? textFileOf(item) : undefined;
      if (file && storedSource(connection, item) === undefined)
        mentions.unread.push({ item, file, reason: 'unread' });
      if (documentsOf(item).length > 0) toOpen.push(item);
    }
  };
  for (const page of pages) await look(page);
  const expected = [...imported.values()].flatMap((files) => files.flatMap(({ item }) => item ?? []));
  await look((await readUnlisted(connection, { isListed, expected })).items);
  await readDocuments(connection, toOpen, (item, text, unread) => {
    if (!isAdded(item, text)) mentions.unread.push(...unread);
  });
  return mentions;
}

/** The imported files that hold any of the words, by their item's smid and by their checksum. */
async function tellingImports({ folders }: Connection, terms: Term[]): Promise<Map<string, ImportedFile[]>> {
  const telling = new Map<string, ImportedFile[]>();
  for await (const file of importedFiles(folders)) {
    if (!file.texts.some(([, text]) => holdsAny(text, terms))) continue;
    for (const key of [file.smid, file.hash_sum])
      if (key && !telling.get(key)?.push(file)) telling.set(key, [file]);
  }
  return telling;
}

function holdsAny(text: string, terms: Term[]): boolean {
  return holdsWhole(text, [terms.flat()]);
}

function mentionIn(texts: FieldText<MentionField>[], terms: Term[]): Found<MentionField> | undefined {
  if (!holdsWhole(texts.map(([, text]) => text).join('\n'), terms)) return undefined;
  const whole = texts.filter(([, text]) => holdsWhole(text, terms));
  const telling = whole.length > 0 ? whole : texts.filter(([, text]) => holdsAny(text, terms));
  return whereFound(telling, terms) ?? { field: telling[0]?.[0] ?? 'title', excerpt: terms.flat().join(' ') };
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
