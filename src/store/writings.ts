import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shortDigest } from '../domain/sums.js';
import type { Folders } from './folders.js';
import { FORMATS, pathOf } from './formats.js';
import { CacheFile, removeTree, writePrivateFile } from './json-file.js';

/** A text on its way to the mucua. It stays on disk as a plain file until it is discarded. */
export interface Writing {
  path: string;
  discard(): void;
}

/** The same `key` gives the same path. Without one, each writing has a folder of its own. */
export function keepWriting(
  { state }: Folders,
  name: string,
  text: string | Buffer,
  key = `${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 8)}`,
): Writing {
  const folder = join(state, 'writings', key);
  const path = join(folder, name);
  writePrivateFile(path, text);
  return { path, discard: () => removeTree(folder) };
}

/**
 * Calls `write` to replace the report at `path`. People type in reports, so one that is no longer as bbx left it is
 * first copied aside. Gives the copy's path.
 */
export async function replaceReport(
  folders: Folders,
  path: string,
  write: () => Promise<void>,
): Promise<string | undefined> {
  const record = new CacheFile<{ digest: string }>(
    pathOf(FORMATS.report, folders, shortDigest(path)),
    FORMATS.report,
  );
  const digestOf = (bytes: Buffer): string => createHash('sha256').update(bytes).digest('hex');
  const old = existsSync(path) ? readFileSync(path) : undefined;
  const isEdited = old?.length && digestOf(old) !== record.read()?.digest;
  const copy = isEdited ? keepWriting(folders, basename(path), old).path : undefined;
  await write();
  record.write({ digest: digestOf(readFileSync(path)) });
  return copy;
}
