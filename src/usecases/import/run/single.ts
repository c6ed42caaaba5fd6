/** One file into an item that exists, with the import's guarantees and outside its history. */
import { Failure } from '../../../domain/failure.js';
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../../domain/import.js';
import type { HeldFile, Saber } from '../../../domain/saber.js';
import { shortDigest } from '../../../store/downloads.js';
import { attachmentJournal, type Journal } from '../../../store/journal.js';
import type { Connection } from '../../core/connection.js';
import { asMember, readFresh } from '../../core/items.js';
import { Sums } from '../../core/sums.js';
import { inTurn } from '../../core/writes.js';
import { Holdings } from '../holdings.js';
import { placeAll } from './check.js';
import { findLateWrites } from './cleanup.js';
import { resolvePending, type Writer } from './recover.js';
import { type Payload, sendFile } from './send.js';

export interface SingleFile {
  /** Its `identityKeys`. */
  keys: string[];
  /** Gets the item once no earlier file is in doubt. `undefined` when there is nothing to send. */
  payloadFor(item: Saber): Promise<Payload | undefined>;
}

/** Gives the item as it now stands, and the file if one was sent. */
export function sendToItem(
  connection: Connection,
  id: ItemLabel,
  single: SingleFile,
): Promise<{ item: Saber; file?: HeldFile }> {
  return inTurn(connection, `attach-${shortDigest(id.smid)}`, async () => {
    const journal = attachmentJournal(connection.folders, id.smid);
    const member = asMember(connection);
    const holdings = new Holdings(member, new Sums(member));
    try {
      return await sendUnder({ connection: member, holdings, journals: [journal], journal }, id, single);
    } finally {
      if (!journal.state.pending && journal.state.abandoned.length === 0) journal.remove();
    }
  });
}

async function sendUnder(
  writer: Writer & { journal: Journal },
  id: ItemLabel,
  { keys, payloadFor }: SingleFile,
): Promise<{ item: Saber; file?: HeldFile }> {
  const { connection, holdings, journal } = writer;
  const { state } = journal;
  const sent = (): SentFile[] => state.items.get(id.smid)?.files ?? [];
  const canResend = (file: SentFile): boolean => identityKeys(file).some((key) => keys.includes(key));
  if (!state.items.has(id.smid)) journal.write({ is: 'item', item: labelOf(id) });
  // A run with a short --wait gave up before the grace was over.
  const last = state.abandoned.at(-1);
  if (!state.pending && last?.is === 'send' && !sent().some(({ name }) => name === last.file.name))
    journal.write(last);
  await resolvePending(writer, journal);
  await findLateWrites(writer, journal, canResend);

  const before = await readFresh(connection, id);
  const payload = await payloadFor(before);
  if (!payload) return { item: before };
  await sendFile(writer, holdings.take(before, true), payload);
  // Removing a late twin may take this file with it.
  if ((await findLateWrites(writer, journal, canResend)).length > 0)
    await sendFile(writer, holdings.take(await readFresh(connection, id), true), payload);

  const item = await readFresh(connection, id);
  const [file] = placeAll(
    item,
    sent()
      .filter(({ name }) => name === payload.name)
      .slice(-1),
  ).values();
  if (!file) throw new Failure('change_not_stored', { ref: item.ref });
  return { item, file };
}
