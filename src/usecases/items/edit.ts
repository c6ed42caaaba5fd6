import { Failure, isFailure } from '../../domain/failure.js';
import { changedFields, type FieldName, unstoredFields } from '../../domain/fields.js';
import type { ContentItem, Fields, HeldFile, Saber } from '../../domain/saber.js';
import { nameKey } from '../../files/safe-name.js';
import type { Connection } from '../core/connection.js';
import { readFresh } from '../core/items.js';
import { writeAndConfirm } from '../core/writes.js';

export interface Edited {
  item: Saber;
  /** Sent and stored. Both lists are empty when there was nothing to change. */
  changed: FieldName[];
  /** Sent, and dropped by the mucua without a word. */
  unstored: FieldName[];
}

/** Changes the given fields and keeps every other as the mucua has it now. */
export async function editFields(connection: Connection, item: Saber, wanted: Fields): Promise<Edited> {
  if (wanted.title?.trim() === '') throw new Failure('title_needed', {});
  let changes: Fields = {};
  const countOf = (fields: Fields): number => Object.keys(fields).length;
  const stored = await writeAndConfirm(connection, {
    // A PUT erases what it omits, so each try rests on a read of its own.
    async send() {
      const current = await readFresh(connection, item);
      changes = changedFields(current, wanted);
      return countOf(changes) > 0 ? connection.client.saberes.update(current, changes) : current;
    },
    look: (looking) =>
      readFresh(looking, item).then((now) => countOf(changedFields(now, changes)) < countOf(changes) && now),
    mayResend: true,
  });
  const names = Object.keys(changes) as FieldName[];
  const unstored = unstoredFields(changes, stored);
  return { item: stored, changed: names.filter((name) => !unstored.includes(name)), unstored };
}

export function fileLabel(file: HeldFile): string {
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
  const stored = await writeAndConfirm(connection, {
    async send() {
      const current = await readFresh(connection, item);
      const chosen = current.content.find((other) => isSameFile(other, file));
      if (!chosen) throw new Failure('not_found', { what: fileLabel(file) });
      if (shows(current)) return current;
      return connection.client.saberes
        .update(current, {}, arrange(current.content, chosen))
        .catch((error: unknown) => {
          if (isFailure(error, 'rejected') && error.facts.detail.startsWith('content')) return current;
          throw error;
        });
    },
    look: (looking) => readFresh(looking, item).then((now) => shows(now) && now),
    mayResend: true,
  });
  if (!shows(stored)) throw new Failure('change_not_stored', { ref: item.ref });
  return stored;
}
