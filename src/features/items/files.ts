/** An item's files: naming one, their order and their captions. */
import { Failure, isFailure } from '../../domain/failure.js';
import { labelOf } from '../../domain/import.js';
import {
  type ContentItem,
  fileLabel,
  type Saber,
  type SaberId,
  type StoredFile,
} from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { writeToItem } from '../../engine/doubts.js';
import { readFresh } from '../../engine/items.js';
import { recordWrite } from '../../engine/record.js';
import { nameKey } from '../../files/safe-name.js';

export function storedFileOf({ hash_sum, name }: StoredFile): StoredFile {
  return { hash_sum, name };
}

export function isSameFile(first: StoredFile | undefined, second: StoredFile | undefined): boolean {
  return first?.hash_sum === second?.hash_sum && first?.name === second?.name;
}

/** By its name, its checksum, or its number from 1. */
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

/** A file is removed by its checksum, so any other with the same bytes may go with it. */
export function removedWith(item: Saber, file: ContentItem): ContentItem[] {
  return item.content.filter(({ hash_sum }) => hash_sum === file.hash_sum);
}

/** The cover is the first file. */
export function setCover(connection: Connection, midia: Saber, file: ContentItem): Promise<Saber> {
  return rearrange(connection, midia, 'cover', (content) => {
    const chosen = requireFile(content, file);
    return [chosen, ...content.filter((other) => other !== chosen)];
  });
}

/** An empty caption removes it. */
export function setCaption(
  connection: Connection,
  item: Saber,
  file: ContentItem,
  text: string,
): Promise<Saber> {
  const caption = text.normalize('NFC').trim() || null;
  return rearrange(connection, item, 'caption', (content) => {
    const chosen = requireFile(content, file);
    return content.map((other) => (other === chosen ? { ...other, caption } : other));
  });
}

function requireFile(content: ContentItem[], file: StoredFile): ContentItem {
  const chosen = content.find((other) => isSameFile(other, file));
  if (!chosen) throw new Failure('not_found', { what: fileLabel(file) });
  return chosen;
}

/**
 * Gives the files the order and captions that `arrange` makes of the present ones. How a mucua stores these is a
 * guess, so only its reply shows whether it did.
 */
export function rearrange(
  given: Connection,
  id: SaberId,
  verb: 'cover' | 'caption',
  arrange: (content: ContentItem[]) => ContentItem[],
): Promise<Saber> {
  return recordWrite(given, `${id.kind} ${verb}`, async (connection, { announce }) => {
    let isApplied: (item: Saber) => boolean = () => false;
    const stored = await writeToItem(connection, id, {
      async send(announceWrite) {
        const current = await readFresh(connection, id);
        const item = labelOf(current);
        const wanted = arrange(current.content);
        const captionBefore = ({ raw }: ContentItem): string | null =>
          current.content.find((file) => file.raw === raw)?.caption ?? null;
        const captioned = wanted.filter((file) => file.caption !== captionBefore(file));
        const isInOrder = ({ content }: Saber): boolean =>
          wanted.every((file, index) => isSameFile(file, content[index]));
        const isMoved = !isInOrder(current);
        isApplied = (now) =>
          (!isMoved || isInOrder(now)) &&
          captioned.every((file) =>
            now.content.some((one) => isSameFile(one, file) && one.caption === file.caption),
          );
        if (!isMoved && captioned.length === 0) return current;

        if (isMoved)
          announce({
            is: 'order',
            item,
            before: current.content.map(storedFileOf),
            after: wanted.map(storedFileOf),
          });
        for (const file of captioned)
          announce({
            is: 'caption',
            item,
            file: storedFileOf(file),
            before: captionBefore(file),
            after: file.caption,
          });
        announceWrite(current, 'update', { files: true });
        return connection.client.saberes.update(current, {}, wanted).catch((error: unknown) => {
          if (isFailure(error, 'rejected') && error.facts.detail.startsWith('content')) return current;
          throw error;
        });
      },
      look: (looking) => readFresh(looking, id).then((now) => isApplied(now) && now),
      mayResend: true,
    });
    if (!isApplied(stored)) throw new Failure('change_not_stored', { ref: stored.ref });
    return stored;
  });
}
