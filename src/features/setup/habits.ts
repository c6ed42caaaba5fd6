import type { Endpoint } from '../../domain/endpoint.js';
import { recoverable } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { knownPrivateItems } from '../../engine/unlisted.js';
import { supportFor } from '../../sdk/adapt/support.js';
import type { Client } from '../../sdk/client.js';
import { thumbnailsOf } from '../../sdk/decode.js';
import { NO_SUCH_SMID } from '../../sdk/listed-ids.js';
import { fixedToken } from '../../sdk/scope.js';
import { namedLikeThumbnail } from '../../sdk/thumbnails.js';

const HABITS_SAMPLE = 30;

export type HabitName =
  | 'absent-500'
  | 'saber-param'
  | 'exact-search'
  | 'publish-call'
  | 'thumb-file'
  | 'annex'
  | 'public-find'
  | 'quiet-sync';

/** `null` when reading could not show it. */
export type Habits = Record<HabitName, boolean | null>;

/** The ways in which this mucua behaves that reading can show. It asks for no thumbnail, since that may write one. */
export async function habitsOf(connection: Connection, endpoints: Endpoint[] | undefined): Promise<Habits> {
  const { client } = connection;
  const newest = async (kind: Saber['kind'], perPage: number): Promise<Saber[]> =>
    (await orUnknown(client.saberes.find({ kind, perPage })))?.items ?? [];
  const [midias, artigos] = await Promise.all([newest('midia', HABITS_SAMPLE), newest('artigo', 1)]);
  const items = [...midias, ...artigos];
  const withFiles = [midias, artigos].flatMap((each) => each.find(({ content }) => content.length > 0) ?? []);
  const [absent, exact, annex, hidesPrivate] = await Promise.all([
    orUnknown(
      failsOnMissingItem(
        client,
        items.find((item) => !namedLikeThumbnail(item)),
      ),
    ),
    orUnknown(isSearchCaseSensitive(client, items)),
    orUnknown(showsAnnex(client, withFiles)),
    orUnknown(hidesPrivateItems(connection)),
  ]);
  return {
    'absent-500': absent,
    'saber-param': endpoints?.some(({ path }) => /\/acervo\/midia\/\{saber/.test(path)) ?? null,
    'exact-search': exact,
    'publish-call': endpoints ? supportFor('publishMidia', endpoints).status !== 'missing' : null,
    'thumb-file': midias.some((midia) => thumbnailsOf(midia).length > 0 || namedLikeThumbnail(midia)) || null,
    annex,
    'public-find': hidesPrivate,
    // Only a sync would show it.
    'quiet-sync': null,
  };
}

function orUnknown<T>(looking: Promise<T>): Promise<T | null> {
  return looking.catch((error: unknown) => recoverable(error) && null);
}

async function failsOnMissingItem({ saberes }: Client, item: Saber | undefined): Promise<boolean | null> {
  if (!item || typeof (await saberes.peek(item)) !== 'object') return null;
  return (await saberes.peek({ ...item, smid: NO_SUCH_SMID })) === 'unsure';
}

/** Only a public title's word is used, since addresses end up in logs. */
async function isSearchCaseSensitive({ saberes }: Client, items: Saber[]): Promise<boolean | null> {
  const wordOf = ({ title }: Saber): string | undefined => /[A-Za-z]{3,}/.exec(title)?.[0];
  const item = items.find((each) => each.is_public && wordOf(each));
  const word = item && wordOf(item);
  if (!word) return null;
  const swapped = word.replace(/./g, (letter) =>
    letter < 'a' ? letter.toLowerCase() : letter.toUpperCase(),
  );
  const countOf = async (keywords: string): Promise<number> =>
    (await saberes.find({ kind: item.kind, keywords, perPage: 1 })).item_count;
  const [asWritten, otherwise] = await Promise.all([countOf(word), countOf(swapped)]);
  return asWritten > 0 ? asWritten !== otherwise : null;
}

async function showsAnnex({ copies }: Client, items: Saber[]): Promise<true | null> {
  const files = (await Promise.all(items.map((item) => copies.whereis(item)))).flat();
  return files.some(({ untrusted, kept }) => untrusted.length > 0 || kept === 'git') || null;
}

/** A member can read a private item, and still counts no more items than a visitor does. */
async function hidesPrivateItems({ client, folders }: Connection): Promise<boolean | null> {
  if (client.api.link.listsPrivate) return false;
  const id = knownPrivateItems(folders).at(-1);
  const item = id && (await client.saberes.peek(id));
  if (typeof item !== 'object' || item.is_public) return null;
  const visitor = client.using({ credentials: fixedToken(undefined), asMember: false });
  const query = { kind: item.kind, perPage: 1 };
  const [ours, theirs] = await Promise.all([client.saberes.find(query), visitor.saberes.find(query)]);
  return ours.item_count === theirs.item_count;
}
