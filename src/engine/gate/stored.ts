/** The gate for what is, or once was, on the mucua. Its bytes stay as they are: it is public, or held back. */

import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { failsAlone, onFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import { PRIVATE_FOLDER } from '../../store/json-file.js';
import { Checksums } from '../checksums.js';
import { type Connection, forTransfer, reportProgress } from '../connection.js';
import { fetchVerified } from '../fetch.js';
import { readFresh } from '../items.js';
import { findingsIn, type GateOptions, readContents } from './contents.js';
import { holdsWithdrawn, PrivateBytes } from './holders.js';
import { decide, STAYS_PRIVATE, type Verdict, type WhyPrivate } from './verdict.js';

/** For an edit. Publishing is deliberate, so no mark counts, but it downloads the files to see what they hold. */
export async function judgeEdit(
  connection: Connection,
  id: Saber,
  { is_public }: { is_public?: unknown },
  { keepsLocation }: GateOptions = {},
): Promise<Verdict> {
  if (is_public !== true) return STAYS_PRIVATE;
  // It counts only if somebody hides the item before the write.
  if (id.is_public) return decide({ marks: ['was_private'] });
  const item = await readFresh(connection, id);
  const options = { keepsLocation, isOfArtigo: item.kind === 'artigo' };
  const marks: WhyPrivate[] = [];
  for (const file of item.content) {
    const found = await withStoredFile(connection, item, file, (path) =>
      reasonsIn(path, fileLabel(file), options),
    ).catch((error: unknown): WhyPrivate[] => {
      if (!failsAlone(error)) throw error;
      return keepsLocation ? [] : ['unreadable'];
    });
    marks.push(...found);
  }
  return decide({ marks });
}

export interface ReturnOptions {
  /** It comes back as it was: somebody asked for that, or the mucua lost it by accident. */
  keepsVisibility?: boolean;
  /** Somebody may have deleted it on purpose. */
  wasDeleted?: boolean;
}

/** Read once for all the items of one action. */
const privateBytesOf = new WeakMap<object, PrivateBytes>();

/** For a record, or files of it, that an undo or a restore brings back from this computer. It makes no request. */
export async function judgeReturn(
  connection: Connection,
  record: Pick<Saber, 'smid' | 'kind' | 'is_public' | 'content'>,
  files: readonly { path: string; name: string }[],
  { keepsVisibility, wasDeleted }: ReturnOptions = {},
): Promise<Verdict> {
  if (!record.is_public || holdsWithdrawn(connection, record)) return decide({ marks: ['was_private'] });
  if (keepsVisibility) return decide({});
  if (wasDeleted) return decide({ marks: ['deleted'] });

  const action = connection.action ?? connection;
  const privateBytes = privateBytesOf.get(action) ?? PrivateBytes.known(connection);
  privateBytesOf.set(action, privateBytes);

  const marks: WhyPrivate[] = privateBytes.shownIn(record).length > 0 ? ['copy'] : [];
  const options = { isOfArtigo: record.kind === 'artigo' };
  // A file that is missing fails when it is sent.
  for (const { path, name } of files)
    marks.push(...(await reasonsIn(path, name, options).catch(onFailure(['file_missing'], []))));
  return decide({ marks });
}

/** Tells the front end of an item that was public, and is private now. */
export function announceHeld({ events }: Connection, item: Saber, { whyPrivate }: Verdict): void {
  events.emit('held', item, whyPrivate);
}

/** `work` gets a download of the file, which is removed afterwards. */
export async function withStoredFile<T>(
  given: Connection,
  item: Saber,
  file: ContentItem,
  work: (path: string) => Promise<T>,
): Promise<T> {
  const connection = forTransfer(given, { asMember: true });
  mkdirSync(connection.folders.cache, { recursive: true, mode: PRIVATE_FOLDER });
  const folder = mkdtempSync(join(connection.folders.cache, 'reading-'));
  const path = join(folder, 'file');
  const onBytes = (): void =>
    reportProgress(connection, { step: 'checking', done: 0, name: fileLabel(file) });
  try {
    await fetchVerified(new Checksums(connection), { item, file }, { path, onBytes });
    return await work(path);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function reasonsIn(path: string, name: string, options: GateOptions): Promise<readonly WhyPrivate[]> {
  return findingsIn(await readContents(path, name, options), { ...options, isExact: true }).marks;
}
