import type { FileCopies } from '../../domain/copies.js';
import { Failure } from '../../domain/failure.js';
import type { ArtigoText, Place, Saber, SaberId, SaberKind } from '../../domain/saber.js';
import type { TagCount } from '../../domain/search.js';
import { catalogTags } from '../../engine/catalog/queries.js';
import { liveOrOffline, remembered } from '../../engine/catalog/remember.js';
import { textAnswerName } from '../../engine/catalog/upkeep.js';
import type { Connection } from '../../engine/connection.js';

/** An artigo that has no file yet has an empty text. */
export async function readText(connection: Connection, artigo: Saber): Promise<ArtigoText> {
  if (artigo.content.length === 0) return { text: '', format: 'markdown' };
  if (!artigo.is_local) throw new Failure('no_local_copy', { title: artigo.title, ref: artigo.ref });
  const fetch = (): Promise<ArtigoText> => connection.client.files.text(artigo);
  return remembered(connection, textAnswerName(artigo), fetch, { isPublic: artigo.is_public });
}

export function topTags(
  connection: Connection,
  kind: SaberKind,
  place?: Partial<Place>,
  size?: number,
): Promise<TagCount[]> {
  return liveOrOffline(
    connection,
    () => connection.client.saberes.topTags(kind, place, size),
    () => catalogTags(connection, kind, place, size),
    'no_catalog',
  );
}

export function thumbnailOf({ client }: Connection, midia: SaberId): Promise<Buffer> {
  return client.files.thumbnail(midia);
}

/** Which mucuas hold each file, as of the last sync. */
export function copiesOf({ client }: Connection, item: Saber): Promise<FileCopies[]> {
  return client.copies.whereis(item);
}
