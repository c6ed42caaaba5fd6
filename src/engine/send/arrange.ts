import { isFailure, onFailure } from '../../domain/failure.js';
import type { SentFile } from '../../domain/import.js';
import type { ContentItem, Saber, SaberId } from '../../domain/saber.js';
import type { Connection } from '../connection.js';
import { ensureStatus, readFresh } from '../items.js';
import { writeAndConfirm } from '../write.js';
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

/** How a mucua stores captions and order is a guess, so the item that this gives may still lack them. */
export function arrange(
  connection: Connection,
  id: SaberId,
  files: SentFile[],
  first: SentFile[],
): Promise<Saber> {
  const isDone = (saber: Saber): boolean => unarranged(saber, files, first).length === 0;
  return writeAndConfirm(connection, {
    // A PUT erases what it omits, so each try rests on a read of its own.
    async send() {
      const current = await readFresh(connection, id);
      if (isDone(current)) return current;
      return connection.client.saberes
        .update(current, {}, arranged(current, files, first))
        .catch(onFailure(['rejected', 'not_offered'], current));
    },
    look: (looking) => readFresh(looking, id).then((now) => isDone(now) && now),
    mayResend: true,
  });
}

/** The account may lack the role for it: the item that this gives is then still a draft. */
export function setStatus(connection: Connection, id: SaberId, status: string): Promise<Saber> {
  return ensureStatus(connection, id, status).catch((error: unknown) => {
    if (!isFailure(error, 'rejected', 'not_offered', 'not_allowed')) throw error;
    return readFresh(connection, id);
  });
}
