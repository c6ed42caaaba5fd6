/** What each reading of the catalogue found that others had done: one file a reading, apart from the history. */
import { randomUUID } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../domain/json.js';
import type { SaberId } from '../domain/saber.js';
import type { FieldChange } from '../domain/versions.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf } from './formats.js';
import { namesIn, writePrivateFile } from './json-file.js';
import { LineLog } from './line-log.js';

const KEPT_MS = 90 * 86_400_000;
const MOST_BYTES = 24_000_000;
/** For one reading, so that a single one never pushes all the others out. */
export const MOST_READING_BYTES = 12_000_000;

export interface SeenChange {
  id: string;
  kind: 'added' | 'edited' | 'deleted';
  item: SaberId;
  title: string;
  /** Before the change, or after it. */
  isPrivate: boolean;
  /** For a deleted item, all that its record had. */
  fields: FieldChange[];
}

export interface Reading {
  at: string;
  /** Who listed it; `null` for a visitor. */
  member: string | null;
  deleted: number;
  /** Items that lost all of some field, or all their files. */
  emptied: number;
  /** Items that lost part of a field to another value. Older readings lack it, and the next. */
  overwritten?: number;
  /** Private items that became public. */
  exposed?: number;
  /** Changes that did not fit. */
  omitted: number;
}

export interface StoredReading extends Reading {
  path: string;
}

/** `lines` are `SeenChange`s as JSON. It also removes the oldest readings. */
export function saveReading(folders: MucuaFolders, reading: Reading, lines: string[]): void {
  write(pathOf(FORMATS.seenChanges, folders, randomUUID()), reading, lines);
  let bytes = 0;
  for (const { path, at } of readings(folders)) {
    bytes += statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (bytes > MOST_BYTES || Date.now() - Date.parse(at) > KEPT_MS) rmSync(path, { force: true });
  }
}

function write(path: string, reading: Reading, lines: string[]): void {
  const header = JSON.stringify({ version: FORMATS.seenChanges.version, ...reading });
  writePrivateFile(path, `${[header, ...lines].join('\n')}\n`);
}

/** Newest first. It reads only their first lines. */
export function readings(folders: MucuaFolders): StoredReading[] {
  const folder = folderOf(FORMATS.seenChanges, folders);
  const found = namesIn(folder).flatMap((name) => {
    const path = join(folder, name);
    const [header] = name.endsWith('.jsonl') ? new LineLog(path).read() : [];
    const isReadable = isObject(header) && header.version === FORMATS.seenChanges.version;
    return isReadable ? [{ ...(header as unknown as Reading), path }] : [];
  });
  return found.sort((one, other) => Date.parse(other.at) - Date.parse(one.at));
}

export function* changesIn({ path }: StoredReading): Generator<SeenChange> {
  for (const line of new LineLog(path).read())
    if (isObject(line) && isObject(line.item)) yield line as unknown as SeenChange;
}

/** The smids of the items that were private at any of the changes. */
export function privateSmids(folders: MucuaFolders): Set<string> {
  const smids = new Set<string>();
  for (const reading of readings(folders))
    for (const { isPrivate, item } of changesIn(reading)) if (isPrivate) smids.add(item.smid);
  return smids;
}

/** Erases every change of the items that `isUnwanted` picks by smid. */
export function forgetSeenChanges(folders: MucuaFolders, isUnwanted: (smid: string) => boolean): void {
  for (const stored of readings(folders)) {
    const { path, ...reading } = stored;
    const all = [...changesIn(stored)];
    const kept = all.filter(({ item }) => !isUnwanted(item.smid));
    if (kept.length < all.length)
      write(
        path,
        reading,
        kept.map((change) => JSON.stringify(change)),
      );
  }
}
