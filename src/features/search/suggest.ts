/** Near misses. They are only ever offered, since results get piped to `delete`. */
import { closest, distance } from 'fastest-levenshtein';
import { searchedTexts, searchForm, termsOf } from '../../domain/match.js';
import type { SearchQuery } from '../../domain/search.js';
import { wordsOf } from '../../domain/text.js';
import { type Catalog, type CatalogEntry, unlessDamaged, withCatalog } from '../../engine/catalog/catalog.js';
import { storedWords } from '../../engine/catalog/texts.js';
import type { Connection } from '../../engine/connection.js';
import { entriesFor, wholeForm } from './search-catalog.js';

const MOST_SUGGESTIONS = 3;
const LONG_WORD = 6;

interface Candidate {
  word: string;
  edits: number;
  uses: number;
  entry: CatalogEntry;
}

/** Words of the catalogue, as they are written there, that are close to a typed word which it lacks. */
export function suggestionsFor(connection: Connection, query: SearchQuery): string[] {
  const typed = termsOf(query.keywords).flatMap(([form = '']) => (/^[a-z]{4,30}$/.test(form) ? form : []));
  if (typed.length === 0) return [];
  const suggest = (catalog: Catalog): string[] =>
    typed
      .flatMap((word) => candidatesFor(word, connection, catalog, query))
      .sort((first, second) => first.edits - second.edits || second.uses - first.uses)
      .slice(0, MOST_SUGGESTIONS)
      .map(({ word, entry }) => {
        const item = catalog.itemAt(entry);
        const written = searchedTexts(item, storedWords(connection, item))
          .flatMap(([, text]) => wordsOf(text.replace(/[.,;:!?()"“”_/]/g, ' ')))
          .find((each) => searchForm(each) === word);
        return written?.toLowerCase() ?? word;
      });
  return unlessDamaged(() => withCatalog(connection, query.kind, suggest)) ?? [];
}

/** The typed words, with `suggestion` in the place of the one that is closest to it. */
export function withSuggestion(keywords: string, suggestion: string): string {
  const typed = wordsOf(keywords);
  const slip = closest(
    searchForm(suggestion),
    typed.map((word) => searchForm(word)),
  );
  return typed.map((word) => (searchForm(word) === slip ? suggestion : word)).join(' ');
}

function candidatesFor(
  typed: string,
  connection: Connection,
  catalog: Catalog,
  query: SearchQuery,
): Candidate[] {
  const mostEdits = typed.length < LONG_WORD ? 1 : 2;
  // Few slips change both ends of a word, and this spares comparing most words.
  const alike = new RegExp(`\\b(?:${typed.slice(0, 2)}[a-z]+|[a-z]+${typed.slice(-2)})\\b`, 'g');
  const candidates = new Map<string, Candidate>();
  for (const entry of entriesFor(connection, catalog, { ...query, keywords: undefined })) {
    const form = wholeForm(connection, catalog, entry);
    if (form.includes(typed)) return [];
    for (const word of form.match(alike) ?? []) {
      const known = candidates.get(word);
      if (known) known.uses++;
      else if (Math.abs(word.length - typed.length) <= mostEdits)
        candidates.set(word, { word, edits: editsBetween(typed, word), uses: 1, entry });
    }
  }
  return [...candidates.values()].filter(({ edits }) => edits <= mostEdits);
}

/** Two letters that changed places are one slip. */
function editsBetween(typed: string, word: string): number {
  const edits = distance(typed, word);
  return edits === 2 && [...typed].sort().join('') === [...word].sort().join('') ? 1 : edits;
}
