import { createHash, randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { shortDigest } from '../domain/sums.js';
import type { Folders } from './folders.js';
import { atPath, CacheFile, PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';

/** A text on its way to the mucua. It stays on disk, as the plain file that it is, until discarded. */
export interface Writing {
  path: string;
  discard(): void;
}

/** The same `key` gives the same path. Without one, each writing has a folder of its own. */
export function keepWriting(
  { state }: Folders,
  name: string,
  text: string | Buffer,
  key: string = freshKey(),
): Writing {
  const folder = join(state, 'writings', key);
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const path = join(folder, name);
  try {
    writeFileAtomic.sync(path, text, { mode: PRIVATE_FILE });
  } catch (error) {
    throw atPath(error, path);
  }
  return { path, discard: () => rmSync(folder, { recursive: true, force: true }) };
}

function freshKey(): string {
  return `${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 8)}`;
}

const REPORT_RECORD_VERSION = 1;

/**
 * Has `write` replace the report at `path`. People type in reports, so one that is no longer as bbx left it is
 * first copied aside. Gives the copy's path.
 */
export async function replaceReport(
  folders: Folders,
  path: string,
  write: () => Promise<void>,
): Promise<string | undefined> {
  const record = new CacheFile<{ digest: string }>(
    join(folders.cache, 'reports', `${shortDigest(path)}.json`),
    REPORT_RECORD_VERSION,
  );
  const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');
  const old = existsSync(path) ? readFileSync(path) : undefined;
  const isEdited = old?.length && digestOf(old) !== record.read()?.digest;
  const copy = isEdited ? keepWriting(folders, basename(path), old).path : undefined;
  await write();
  record.write({ digest: digestOf(readFileSync(path)) });
  return copy;
}
