/** The words inside the items' files. Each file is fetched, read and removed. */
import { mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, toFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber, textFileOf } from '../../domain/saber.js';
import { type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { memberOf } from '../../engine/catalog/catalog.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { fetchVerified, isFaultOfFile, type ItemFile } from '../../engine/fetch.js';
import { type DocumentText, documentText } from '../../files/document-text.js';
import { isPictureOrRecording, typeByName } from '../../files/media-type.js';
import { PRIVATE_FOLDER, removeTree } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { answerFile, documentsAnswerName } from '../../store/small-files.js';

export const MAX_DOCUMENT_BYTES = 100_000_000;
export const UNREAD_REASONS = ['unread', 'too_large', 'unreadable'] as const;

export interface Unread extends ItemFile {
  /** `unread`: the mucua did not give it. */
  reason: (typeof UNREAD_REASONS)[number];
}

/** An artigo's own text is left out, since the catalogue has it. */
export function documentsOf(item: Saber): ContentItem[] {
  const mayHoldText = (name: string): boolean =>
    typeByName(name) ? !isPictureOrRecording(name) : item.type === 'arquivo' || item.type === 'artigo';
  const own = item.kind === 'artigo' && textFileOf(item);
  return item.content.filter((file) => file !== own && file.size !== 0 && mayHoldText(file.name ?? ''));
}

/** Calls `onRead` for each item, with what its documents say and those that could not be read whole. */
export function readDocuments(
  connection: Connection,
  items: Saber[],
  onRead: (item: Saber, text: string, unread: Unread[]) => void,
): Promise<void> {
  const folder = join(connection.folders.cache, 'documents');
  const checksums = new Checksums(forTransfer(connection));
  return withLock(connection.folders.state, 'documents', async () => {
    removeTree(folder);
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    await runBatch(connection, items, {
      step: 'documents',
      parallel: readsAtOnce(connection),
      nameOf: ({ title }) => title,
      async work(item, onBytes, index) {
        const { text, unread } = await readItem(checksums, item, join(folder, String(index)), onBytes);
        onRead(item, text, unread);
      },
    }).finally(() => removeTree(folder));
  });
}

/**
 * The texts are remembered by checksum, so that a nickname, or a run after a cut, fetches nothing twice.
 * They are among the member's answers, which a logout and any erasing remove.
 */
async function readItem(
  checksums: Checksums,
  item: Saber,
  path: string,
  onBytes: OnBytes,
): Promise<{ text: string; unread: Unread[] }> {
  const { connection } = checksums;
  const member = memberOf(connection);
  const memory = answerFile<Record<string, DocumentText>>(
    connection.folders,
    member,
    documentsAnswerName(item),
  );
  const known = new Map(Object.entries(memory.read()?.value ?? {}));
  const read = new Map<string, DocumentText>();
  const unread: Unread[] = [];
  let text = '';
  for (const file of documentsOf(item)) {
    const document = known.get(file.hash_sum) ?? (await fetchText(checksums, { item, file }, path, onBytes));
    if (typeof document === 'string') {
      unread.push({ item, file, reason: document });
      continue;
    }
    text += `${document.text}\n`;
    if (file.hash_sum) read.set(file.hash_sum, document);
    if (!document.isWhole) unread.push({ item, file, reason: 'unreadable' });
  }
  // After a logout meanwhile, no text may be stored.
  if (member && memberOf(connection) === member && [...read.keys()].join() !== [...known.keys()].join())
    memory.write({ copiedAt: new Date().toISOString(), value: Object.fromEntries(read) });
  return { text, unread };
}

async function fetchText(
  checksums: Checksums,
  { item, file }: ItemFile,
  path: string,
  onBytes: OnBytes,
): Promise<DocumentText | Unread['reason']> {
  const name = fileLabel(file);
  const check = (size: number): void => {
    if (size > MAX_DOCUMENT_BYTES)
      throw new Failure('input_too_big', { path: name, limit: MAX_DOCUMENT_BYTES });
  };
  try {
    check(file.size ?? 0);
    // An item that is not local may still have some of its files on this mucua.
    const wanted = { item: { ...item, is_local: true }, file };
    await fetchVerified(checksums, wanted, {
      path,
      onBytes(bytes, size) {
        check(size ?? bytes);
        onBytes(bytes, size);
      },
    });
    return await documentText(await readFile(path), name);
  } catch (error) {
    const failure = toFailure(error);
    if (failure.kind === 'input_too_big') return 'too_large';
    if (!(await isFaultOfFile(checksums.connection, item, failure))) throw failure;
    return failure.kind === 'download_damaged' ? 'unreadable' : 'unread';
  } finally {
    for (const each of [path, `${path}.damaged`]) removeTree(each);
  }
}
