import type { ByteSource } from '../../domain/bytes.js';
import { Failure } from '../../domain/failure.js';
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import { type Algorithm, type Digests, shortDigest } from '../../domain/sums.js';
import { digester } from '../../files/digest.js';
import { attachmentJournal } from '../../store/journal.js';
import { Checksums } from '../checksums.js';
import type { Connection } from '../connection.js';
import { inDoubt, overtakeDoubts, settleDoubts } from '../doubts.js';
import { requireFit, type Verdict } from '../gate/verdict.js';
import { asMember, readFresh, readIfExists } from '../items.js';
import type { Receipt } from '../keep.js';
import { graceSecondsFor, inTurn } from '../write.js';
import { findLateWrites } from './cleanup.js';
import { type JournalWriter, resolvePending, writeOnce } from './journalled.js';
import { placeAll } from './placement.js';
import { StoredFiles, type StoredItem } from './stored-files.js';

/** The mucua checks the token only once the body has arrived, and more than this may take minutes. */
const LONG_UPLOAD_BYTES = 1_000_000;
/** Past this, a second digest costs more than asking the mucua which one it uses. */
const COSTLY_DIGEST_BYTES = 20_000_000;

/** What goes to the mucua: bytes, which need not be those of the user's own file, or an address for it to fetch. */
export type Payload = Pick<
  SentFile,
  | 'path'
  | 'name'
  | 'caption'
  | 'isCover'
  | 'isAttachment'
  | 'fetchedFrom'
  | 'webCopyOf'
  | 'original'
  | 'picture'
> & { verdict: Verdict } & ({ url: string } | Bytes);

interface Bytes {
  source: ByteSource;
  /** The digests to compute on the way. */
  algorithms: Algorithm[];
  /** The digests of what was sent, given those computed. */
  digestsFrom(computed: Digests): Digests;
  /** Reads the file again, for a digest that was left out on the way. */
  digestAgain?(algorithms: Algorithm[]): Promise<Digests>;
}

/**
 * The one sender: puts a file into an item exactly once, and records it in the journal. In an artigo it would replace
 * a file of the same name, so that takes a receipt.
 */
export async function sendFile(
  writer: JournalWriter,
  item: StoredItem,
  payload: Payload,
  { receipt, onIntent }: { receipt?: Receipt; onIntent?(): void } = {},
): Promise<void> {
  const { connection, journal, stored } = writer;
  const { client, session } = connection;
  const { path, name, caption, isCover, isAttachment, fetchedFrom, webCopyOf, original, picture } = payload;
  requireFit(payload.verdict, item, path);
  const replaced = item.kind === 'artigo' ? item.content.findIndex((file) => file.name === name) : -1;
  if (replaced >= 0 && !receipt?.files.some((file) => file.name === name))
    throw new Failure('file_name_taken', { name });
  const place =
    replaced < 0 ? { position: item.content.length } : { position: replaced, isReplacement: true as const };

  await writeOnce(writer, journal, 'url' in payload ? 0 : payload.source.size, async (announce) => {
    let file: SentFile | undefined;
    const intend = (facts: Pick<SentFile, 'size' | 'digests' | 'url'>): void => {
      const intended = {
        path,
        name,
        caption,
        isCover,
        isAttachment,
        fetchedFrom,
        webCopyOf,
        original,
        picture,
        ...place,
        ...facts,
      };
      announce({ is: 'send', smid: item.smid, file: intended });
      onIntent?.();
      file = intended;
    };
    if ('url' in payload) {
      intend({ size: 0, digests: {}, url: payload.url });
      await client.saberes.attachUrl(item, payload.url);
    } else {
      const { size } = payload.source;
      if (size > LONG_UPLOAD_BYTES) await session.freshen(client.api.scope);
      // Until the mucua shows which digest it uses, a large file gets only the likeliest: each one slows the sending.
      const isGuess = size > COSTLY_DIGEST_BYTES && !stored.knowsAlgorithms && payload.algorithms.length > 1;
      const bytes =
        isGuess && payload.digestAgain ? { ...payload, algorithms: payload.algorithms.slice(0, 1) } : payload;
      const open = (): AsyncIterable<Uint8Array> => body(bytes, (digests) => intend({ size, digests }));
      await client.saberes.attach(item, { ...payload.source, name, open });
      const more = file && bytes !== payload && (await missingDigests(writer, item, bytes));
      if (more) intend({ size, digests: payload.digestsFrom(more) });
    }
    // Whatever said yes before the body was whole cannot have stored it.
    if (!file) throw new Failure('upload_not_kept', { path });
    journal.write({ is: 'sent' });
    stored.addFile(stored.get(item.smid) ?? item, file);
  });
}

/**
 * The mucua stores nothing until the request's closing boundary, which follows the bytes. So the intent is due
 * only at their end: it then holds the digests, and a cut before it leaves nothing in doubt.
 */
async function* body(
  { source, algorithms, digestsFrom }: Bytes,
  intend: (digests: Digests) => void,
): AsyncGenerator<Uint8Array> {
  const digests = digester(algorithms);
  for await (const chunk of source.open()) {
    yield chunk;
    digests.update(chunk);
  }
  intend(digestsFrom(digests.finish()));
}

/** Learns the mucua's digest from the item. The file is there already, so a failure here only leaves it unproven. */
async function missingDigests(
  { connection, stored }: JournalWriter,
  item: StoredItem,
  bytes: Bytes,
): Promise<Digests | undefined> {
  const saber = await readIfExists(connection, item).catch(() => undefined);
  for (const { hash_sum } of saber?.content ?? []) stored.learnAlgorithm(hash_sum);
  const missing = stored.algorithms.filter((algorithm) => !bytes.algorithms.includes(algorithm));
  return missing.length > 0 ? bytes.digestAgain?.(missing).catch(() => undefined) : undefined;
}

export interface SingleFile {
  /** Its `identityKeys`. */
  keys: string[];
  /** Gets the item once no earlier file is in doubt. `undefined` when there is nothing to send. */
  payloadFor(item: Saber): Promise<(Payload & { replaces?: Receipt }) | undefined>;
}

/** Gives the item as it now stands, and the file if one was sent. */
export function sendToItem(
  connection: Connection,
  id: ItemLabel,
  single: SingleFile,
): Promise<{ item: Saber; file?: StoredFile }> {
  return inTurn(connection, `attach-${shortDigest(id.smid)}`, async () => {
    const journal = attachmentJournal(connection.folders, id.smid);
    const member = asMember(connection);
    await settleDoubts(member, id);
    const stored = new StoredFiles(member, new Checksums(member));
    try {
      return await sendUnder({ connection: member, stored, journals: [journal], journal }, id, single);
    } finally {
      if (!journal.state.pending && journal.state.abandoned.length === 0) journal.remove();
    }
  });
}

async function sendUnder(
  writer: JournalWriter,
  id: ItemLabel,
  { keys, payloadFor }: SingleFile,
): Promise<{ item: Saber; file?: StoredFile }> {
  const { connection, stored, journal } = writer;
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
  const graceSeconds = graceSecondsFor('url' in payload ? 0 : payload.source.size);
  const sendInto = (current: Saber): Promise<void> =>
    inDoubt(connection, (announce) =>
      sendFile(writer, stored.remember(current, true), payload, {
        receipt: payload.replaces,
        onIntent: () => announce(current, 'attach', { files: true, graceSeconds }),
      }),
    );
  await sendInto(before);
  if (
    before.kind === 'midia' &&
    before.status === 'published' &&
    !connection.learned.read()?.publishedTakesFiles
  )
    connection.learned.merge({ publishedTakesFiles: true });
  // Removing a late duplicate may take this file with it.
  if ((await findLateWrites(writer, journal, canResend)).length > 0)
    await sendInto(await readFresh(connection, id));

  const item = await readFresh(connection, id);
  overtakeDoubts(connection, item);
  const [file] = placeAll(
    item,
    sent()
      .filter(({ name }) => name === payload.name)
      .slice(-1),
  ).values();
  if (!file) throw new Failure('change_not_stored', { ref: item.ref });
  return { item, file };
}
