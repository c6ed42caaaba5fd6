import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { shortDigest } from './downloads.js';
import type { Folders } from './folders.js';
import { CacheFile } from './json-file.js';
import { keepWriting } from './writings.js';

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
