/** Gives an item the bytes of a file that it lists, and that the mucua has lost or damaged. */
import { Failure } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import type { ContentItem, Saber, StoredFile } from '../../domain/saber.js';
import { digestStream } from '../../files/digest.js';
import { Checksums } from '../checksums.js';
import { type Connection, signalOf } from '../connection.js';
import { readFresh } from '../items.js';
import { type Receipt, receiptForResending } from '../keep.js';
import { detachFiles } from '../remove.js';
import { arrange } from './arrange.js';
import { type Payload, sendToItem } from './send.js';

/** The file as its item listed it. */
export type LostPlace = StoredFile & Pick<ContentItem, 'caption'> & { position: number };

/**
 * The good bytes go up before the old entry is removed, so a mucua that refuses them keeps its link to the file.
 * After a stop at any point, the same call finishes. It fails unless the file can then be read back.
 */
export async function giveBack(
  connection: Connection,
  id: ItemLabel,
  lost: LostPlace,
  given: Exclude<Payload, { url: string }>,
  /** An item with no local copy gets one only by a pedido, even once the mucua has the bytes. */
  askFor?: (item: Saber) => Promise<unknown>,
): Promise<void> {
  const payload = { ...given, name: lost.name ?? given.name };
  const digests = await digestStream(given.source.open(), ['md5', 'sha256'], signalOf(connection));
  const bytes = { size: given.source.size, digests };
  const checksums = new Checksums(connection);
  const entriesIn = ({ content }: Saber): ContentItem[] =>
    content.filter(({ name, hash_sum }) => name === payload.name || hash_sum === lost.hash_sum);
  const wholeIn = async (item: Saber): Promise<ContentItem | undefined> => {
    for (const file of entriesIn(item)) if (await checksums.hasSameBytes(item, file, bytes)) return file;
    return undefined;
  };
  const receiptFor = (item: Saber, files: StoredFile[]): Receipt =>
    receiptForResending('files', item, files, { sent: [], canResend: () => true }) as Receipt;
  const send = async (): Promise<Saber> => {
    const payloadFor = async (now: Saber): Promise<Payload & { replaces: Receipt }> => ({
      ...payload,
      replaces: receiptFor(now, [lost]),
    });
    return (await sendToItem(connection, id, { keys: [], payloadFor })).item;
  };

  let item = await readFresh(connection, id);
  // Somebody has put another file under its name since, and that is their work.
  if (item.kind === 'artigo' && !entriesIn(item).some(({ hash_sum }) => hash_sum === lost.hash_sum)) return;
  if (!(await wholeIn(item))) item = await send();
  const old = entriesIn(item).filter(
    ({ name, hash_sum }) => name === payload.name && hash_sum === lost.hash_sum,
  );
  const isListedTwice =
    old.length > 0 && entriesIn(item).filter(({ name }) => name === payload.name).length > 1;
  if (isListedTwice) {
    const before = item.content.length;
    item = await detachFiles(connection, receiptFor(item, [lost]));
    // A file is removed by its checksum, so the new entry may have gone with the old.
    if (item.content.length < before - 1) item = await send();
  }

  const others = item.content.filter((file) => !entriesIn(item).includes(file));
  const wanted = [...others.slice(0, lost.position), ...entriesIn(item)].map(({ name, hash_sum }) => {
    const caption = (name === payload.name && lost.caption) || undefined;
    return {
      path: payload.path,
      name: name ?? '',
      hash_sum,
      caption,
      size: 0,
      digests: {},
      position: Infinity,
    };
  });
  item = await arrange(connection, id, wanted, wanted);
  if (!item.is_local) await askFor?.(item);
  if (!(await wholeIn(item))) throw new Failure('still_damaged', { path: payload.path, ref: item.ref });
}
