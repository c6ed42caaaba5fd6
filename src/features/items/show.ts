import type { FileCopies } from '../../domain/copies.js';
import type { ContentItem, Saber, SaberId } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { isDrawable } from '../../files/media-type.js';
import { MAX_PICTURE_BYTES } from '../../sdk/resources/files.js';

export function thumbnailOf({ client }: Connection, midia: SaberId): Promise<Buffer> {
  return client.files.thumbnail(midia);
}

/** Which mucuas store each file, as of the last sync. */
export function copiesOf({ client }: Connection, item: Saber): Promise<FileCopies[]> {
  return client.copies.whereis(item);
}

/** The files of an item that bbx can draw. */
export function picturesOf(item: Saber): ContentItem[] {
  return item.content.filter(({ name }) => isDrawable(name ?? ''));
}

/** The file itself, since the mucua makes thumbnails only of midias. `undefined` when it is too big to draw. */
export async function attachedPicture(
  { client }: Connection,
  item: Saber,
  file: ContentItem,
): Promise<Buffer | undefined> {
  const incoming = await client.files.open(item, file);
  if ((incoming.size ?? 0) > MAX_PICTURE_BYTES) return incoming.discard().then(() => undefined);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of incoming.body) {
    if ((size += chunk.length) > MAX_PICTURE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
