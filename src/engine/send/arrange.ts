import { isFailure } from '../../domain/failure.js';
import type { SentFile } from '../../domain/import.js';
import type { ContentItem, Fields, Saber, SaberId } from '../../domain/saber.js';
import type { Connection } from '../connection.js';
import { ensureFields, writeToItem } from '../doubts.js';
import { readFresh } from '../items.js';
import { placeAll } from './placement.js';

/** Captions `files`, and puts those of `first` before all others, in that order. A caption already there stays. */
function arranged(saber: Saber, files: SentFile[], first: SentFile[]): ContentItem[] {
  const placed = placeAll(saber, files);
  const captions = new Map([...placed].map(([{ caption }, onMucua]) => [onMucua, caption]));
  const ordered = new Set([...first.flatMap((file) => placed.get(file) ?? []), ...saber.content]);
  return [...ordered].map((onMucua) => ({
    ...onMucua,
    caption: onMucua.caption || captions.get(onMucua) || null,
  }));
}

/** What the item lacks of that arrangement. */
export function unarranged(saber: Saber, files: SentFile[], first: SentFile[]): ('caption' | 'order')[] {
  const wanted = arranged(saber, files, first);
  const captionsIn = (content: ContentItem[]): number => content.filter(({ caption }) => caption).length;
  return [
    ...(captionsIn(wanted) > captionsIn(saber.content) ? (['caption'] as const) : []),
    ...(wanted.some(({ raw }, index) => raw !== saber.content[index]?.raw) ? (['order'] as const) : []),
  ];
}

/**
 * How a mucua stores captions and order is a guess, so the item that this gives may still lack them. `fields` go in the
 * same write: as a later one, a try of this write that lands late would take them back.
 */
export function arrange(
  connection: Connection,
  id: SaberId,
  files: SentFile[],
  first: SentFile[],
  fields: Fields = {},
): Promise<Saber> {
  const isDone = (saber: Saber): boolean => unarranged(saber, files, first).length === 0;
  return writeToItem(connection, id, {
    // A PUT erases what it omits, so each try rests on a read of its own.
    async send(announce) {
      const current = await readFresh(connection, id);
      if (isDone(current)) return current;
      announce(current, 'update', { fields, files: true });
      return connection.client.saberes
        .update(current, fields, arranged(current, files, first))
        .catch((error: unknown) => afterRefusal(connection, id, error));
    },
    look: (looking) => readFresh(looking, id).then((now) => isDone(now) && now),
    mayResend: true,
  });
}

/** The account may lack the role for it: the item that this gives is then as it was. */
export function setIfAllowed(connection: Connection, id: SaberId, fields: Fields): Promise<Saber> {
  return ensureFields(connection, id, fields).catch((error: unknown) => afterRefusal(connection, id, error));
}

function afterRefusal(connection: Connection, id: SaberId, error: unknown): Promise<Saber> {
  if (!isFailure(error, 'rejected', 'not_offered', 'not_allowed')) throw error;
  return readFresh(connection, id);
}

export function setStatus(connection: Connection, id: SaberId, status: string): Promise<Saber> {
  return setIfAllowed(connection, id, { status });
}
