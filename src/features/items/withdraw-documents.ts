/** The words inside the items' files. Each file is fetched, read and removed. */
import { mkdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Failure, recoverable, toFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber, textFileOf } from '../../domain/saber.js';
import { type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { memberOf } from '../../engine/catalog/catalog.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { fetchVerified, isFaultOfFile, type ItemFile } from '../../engine/fetch.js';
import { type DocumentText, documentText } from '../../files/document-text.js';
import { readEmbedded } from '../../files/embedded.js';
import { isPictureOrRecording, isSheet, typeByName } from '../../files/media-type.js';
import { keywordsOf, namesOfPeople } from '../../files/metadata/facts.js';
import { findHeader } from '../../files/sheet/header.js';
import { readTabs } from '../../files/sheet/tabs.js';
import { PRIVATE_FOLDER, removeTree } from '../../store/json-file.js';
import { withLock } from '../../store/lock.js';
import { answerFile, documentsAnswerName } from '../../store/small-files.js';

export const MAX_DOCUMENT_BYTES = 100_000_000;
export const UNREAD_REASONS = ['unread', 'too_large', 'unreadable'] as const;

export interface Unread extends ItemFile {
  /** `unread`: the mucua did not give it. */
  reason: (typeof UNREAD_REASONS)[number];
}

interface Content extends DocumentText {
  /** Empty for all but a sheet. */
  rows: string[][];
  /** Those that a picture's tags name. */
  people?: string[];
}

export interface Document extends Content {
  file: ContentItem;
  /** It is a picture, and the text is that of its tags. */
  isTags: boolean;
}

/**
 * An artigo's own text is left out, since the catalogue has it. A private item's pictures count:
 * they went up uncleaned, so their tags may name people whom no field does.
 */
export function documentsOf(item: Saber): ContentItem[] {
  const mayHoldText = (name: string): boolean =>
    typeByName(name)
      ? !isPictureOrRecording(name) || (!item.is_public && isPicture(name))
      : item.type === 'arquivo' || item.type === 'artigo';
  const own = item.kind === 'artigo' && textFileOf(item);
  return item.content.filter((file) => file !== own && file.size !== 0 && mayHoldText(file.name ?? ''));
}

function isPicture(name: string): boolean {
  return typeByName(name) === 'imagem';
}

export interface ToRead {
  item: Saber;
  files: ContentItem[];
}

/** Calls `onRead` for each item, with what its files say and those that could not be read whole. */
export function readDocuments(
  connection: Connection,
  items: ToRead[],
  onRead: (item: Saber, documents: Document[], unread: Unread[]) => void,
): Promise<void> {
  const folder = join(connection.folders.cache, 'documents');
  const checksums = new Checksums(forTransfer(connection));
  return withLock(connection.folders.state, 'documents', async () => {
    removeTree(folder);
    mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
    await runBatch(connection, items, {
      step: 'documents',
      parallel: readsAtOnce(connection),
      nameOf: ({ item }) => item.title,
      async work(wanted, onBytes, index) {
        const { documents, unread } = await readItem(checksums, wanted, join(folder, String(index)), onBytes);
        onRead(wanted.item, documents, unread);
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
  { item, files }: ToRead,
  path: string,
  onBytes: OnBytes,
): Promise<{ documents: Document[]; unread: Unread[] }> {
  const { connection } = checksums;
  const member = memberOf(connection);
  const memory = answerFile<Record<string, Content>>(connection.folders, member, documentsAnswerName(item));
  const known = new Map(Object.entries(memory.read()?.value ?? {}));
  const read = new Map<string, Content>();
  const unread: Unread[] = [];
  const documents: Document[] = [];
  for (const file of files) {
    const document = known.get(file.hash_sum) ?? (await fetchText(checksums, { item, file }, path, onBytes));
    if (typeof document === 'string') {
      unread.push({ item, file, reason: document });
      continue;
    }
    documents.push({ ...document, file, isTags: isPicture(file.name ?? '') });
    if (file.hash_sum) read.set(file.hash_sum, document);
    if (!document.isWhole) unread.push({ item, file, reason: 'unreadable' });
  }
  // After a logout meanwhile, no text may be stored.
  if (member && memberOf(connection) === member && [...read.keys()].join() !== [...known.keys()].join())
    memory.write({ copiedAt: new Date().toISOString(), value: Object.fromEntries(read) });
  return { documents, unread };
}

async function fetchText(
  checksums: Checksums,
  { item, file }: ItemFile,
  path: string,
  onBytes: OnBytes,
): Promise<Content | Unread['reason']> {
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
    return await contentOf(path, name);
  } catch (error) {
    const failure = toFailure(error);
    if (failure.kind === 'input_too_big') return 'too_large';
    if (!(await isFaultOfFile(checksums.connection, item, failure))) throw failure;
    return failure.kind === 'download_damaged' ? 'unreadable' : 'unread';
  } finally {
    for (const each of [path, `${path}.damaged`]) removeTree(each);
  }
}

async function contentOf(path: string, name: string): Promise<Content> {
  if (isPicture(name)) {
    const facts = await readEmbedded(path, name, true);
    const { title, description, author, rights } = facts;
    const people = namesOfPeople(facts);
    const text = [...people, ...keywordsOf(facts), title, description, author, rights].join('; ');
    return { text, people, isWhole: !facts.isUnread, rows: [] };
  }
  const bytes = await readFile(path);
  const tabs = isSheet(name)
    ? await readTabs(name, bytes, undefined, (grid) => findHeader(grid, 'file', {})).catch(
        (error: unknown) => void recoverable(error),
      )
    : [];
  const { text, isWhole } = await documentText(bytes, name);
  return { text, isWhole: isWhole && tabs !== undefined, rows: tabs?.flatMap(({ grid }) => grid) ?? [] };
}
