import { randomUUID } from 'node:crypto';
import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import type { Folders } from './folders.js';
import { atPath, PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';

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
