import { Failure, isFailure } from '../../domain/failure.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { nameKey } from '../../files/safe-name.js';
import type { Connection } from '../core/connection.js';
import { confirmDespite, readFresh } from '../core/lookup.js';

export function fileLabel(file: ContentItem): string {
  return file.name ?? file.hash_sum;
}

export function isSameFile(first: ContentItem | undefined, second: ContentItem | undefined): boolean {
  return first?.hash_sum === second?.hash_sum && first?.name === second?.name;
}

/** By its name, its sum, or its number from 1. */
export function fileIn(item: Saber, value: string): ContentItem {
  const ways: ((file: ContentItem, index: number) => boolean)[] = [
    (file) => file.name === value || (value !== '' && file.hash_sum === value),
    (file) => file.name !== null && nameKey(file.name) === nameKey(value),
    (_, index) => String(index + 1) === value,
  ];
  const [file, ...others] = ways.map((way) => item.content.filter(way)).find(({ length }) => length) ?? [];
  const files = item.content.map((each, index) => `${index + 1} ${fileLabel(each)}`).join(', ') || '-';
  if (!file) throw new Failure('no_such_file', { value, files });
  if (others.length > 0) throw new Failure('ambiguous_file', { value, files });
  return file;
}

/** A file is removed by its sum, so any other with the same bytes may go with it. */
export function removedWith(item: Saber, file: ContentItem): ContentItem[] {
  return item.content.filter(({ hash_sum }) => hash_sum === file.hash_sum);
}

/** Cannot be undone: ask first. Gives the item as it now stands. */
export async function detachFile(connection: Connection, item: Saber, file: ContentItem): Promise<Saber> {
  const current = await readFresh(connection, item);
  const before = removedWith(current, file).length;
  if (before === 0) return current;
  const unsupported = new Failure('change_not_stored', { ref: item.ref });
  if (!file.hash_sum) throw unsupported;
  const isGone = (now?: Saber): boolean => now !== undefined && removedWith(now, file).length < before;
  await connection.client.saberes
    .detach(current, file.hash_sum)
    .catch((error: unknown) => confirmDespite(error, connection, current, isGone));
  const now = await readFresh(connection, current);
  if (!isGone(now)) throw unsupported;
  return now;
}

/** The cover is the first file. */
export function setCover(connection: Connection, midia: Saber, file: ContentItem): Promise<Saber> {
  return rearrange(
    connection,
    midia,
    file,
    (content, chosen) => [chosen, ...content.filter((other) => other !== chosen)],
    ({ content }) => isSameFile(content[0], file),
  );
}

/** An empty caption removes it. */
export function setCaption(
  connection: Connection,
  item: Saber,
  file: ContentItem,
  text: string,
): Promise<Saber> {
  const caption = text.normalize('NFC').trim() || null;
  return rearrange(
    connection,
    item,
    file,
    (content, chosen) => content.map((other) => (other === chosen ? { ...other, caption } : other)),
    ({ content }) => content.some((other) => isSameFile(other, file) && other.caption === caption),
  );
}

/** How a mucua stores covers and captions is a guess, so only its reply shows whether it did. */
async function rearrange(
  connection: Connection,
  item: Saber,
  file: ContentItem,
  arrange: (content: ContentItem[], chosen: ContentItem) => ContentItem[],
  shows: (item: Saber) => boolean,
): Promise<Saber> {
  const current = await readFresh(connection, item);
  const chosen = current.content.find((other) => isSameFile(other, file));
  if (!chosen) throw new Failure('not_found', { what: fileLabel(file) });
  if (shows(current)) return current;
  const stored = await connection.client.saberes
    .update(current, {}, arrange(current.content, chosen))
    .catch(async (error: unknown) => {
      if (isFailure(error, 'rejected') && error.facts.detail.startsWith('content')) return current;
      await confirmDespite(error, connection, current, (now) => now !== undefined && shows(now));
      return readFresh(connection, current);
    });
  if (!shows(stored)) throw new Failure('change_not_stored', { ref: item.ref });
  return stored;
}
