/** Marks that lie outside a file's bytes, so that two copies of it may disagree. Hiding wins. */
import { basename, resolve } from 'node:path';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Locale } from '../../domain/locale.js';
import type { Connection } from '../../engine/connection.js';
import { isSheet } from '../../files/media-type.js';
import { fieldsFromFacts } from '../../files/metadata/facts.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
import { inspect } from '../../files/walk.js';
import { type DigestCache, sheetCache } from '../../store/stamp-cache.js';
import { describe, hasOuterMark } from './describe.js';
import { type Entry, type FileOrigin, ignoreFileFault, type Sendable } from './entry.js';
import type { Identities } from './identities.js';

/** By its row, its folder, a private note or a sidecar. It never opens the file, and a sidecar only once. */
export async function isHiddenFromOutside(entry: Entry, cache: DigestCache): Promise<boolean> {
  const { path, row, sidecars = [] } = entry;
  if (row?.fields.is_public !== undefined) return !row.fields.is_public;
  if (hasOuterMark(entry)) return true;
  for (const sidecar of sidecars) {
    const found = inspect({ path: '', location: sidecar.location });
    const key = ['hides', sidecar.location, 'stamp' in found ? found.stamp : '', basename(path)];
    let note = cache.getFact<{ hides: boolean }>(...key);
    if (!note) {
      note = { hides: fieldsFromFacts(await readSidecar(sidecar, basename(path))).is_public === false };
      cache.setFact(note, ...key);
    }
    if (note.hides) return true;
  }
  return false;
}

/** By name alone, wherever they lie: a link that bbx cannot follow must not leave its file public. */
export function hideMentioned(entries: Entry[], hiders: { entry: Entry; mentions: string[] }[]): void {
  const namedBy = new Map<string, Entry[]>();
  for (const { entry, mentions } of hiders) {
    for (const mention of mentions.map(baseNameKey)) {
      for (const { index } of mention.matchAll(/(?<![\p{L}\p{N}])./gu))
        namedBy.set(mention.slice(index), [entry, ...(namedBy.get(mention.slice(index))?.slice(0, 1) ?? [])]);
    }
  }
  for (const entry of entries.flatMap((each) => [each, ...(each.part?.others ?? [])])) {
    // A note's own pictures already share its visibility.
    if (namedBy.get(baseNameKey(entry.path))?.some((note) => note !== (entry.part?.lead ?? entry)))
      entry.isHiddenByOthers = true;
  }
}

export function baseNameKey(path: string): string {
  return basename(path).normalize('NFC').toLowerCase();
}

/** The file of a note or a sheet. One that is excluded is read too, or leaving it out would publish what it hides. */
export function markingFile({ path, origin, reason }: Entry, cwd: string): FileOrigin | undefined {
  if (origin?.location) return origin;
  return reason?.is === 'odd' && reason.oddity === 'excluded' ? fileAt(path, cwd) : undefined;
}

function fileAt(path: string, cwd: string): FileOrigin | undefined {
  const found = inspect({ path, location: resolve(cwd, path) });
  return found.is === 'file' ? { ...found, isNamed: false } : undefined;
}

/** A sheet that merely lies among the files gives them no fields, but what it hides stays hidden, and so does the sheet. */
export async function hideByLooseSheets(
  { folders }: Connection,
  entries: Entry[],
  { cwd, locale }: { cwd: string; locale: Locale },
): Promise<void> {
  const sheets = entries.flatMap((entry) => {
    const file = isSheet(entry.path) && markingFile(entry, cwd);
    return file ? { entry, ...file } : [];
  });
  if (sheets.length === 0) return;
  const { readLooseSheet } = await import('../../files/sheet/loose.js');
  const cache = sheetCache(folders);
  const hiders: { entry: Entry; mentions: string[] }[] = [];
  for (const { entry, location, stamp } of sheets) {
    let hidden = cache.get(location, stamp)?.hidden;
    if (!hidden) {
      ({ hidden } = await readLooseSheet(location, locale));
      cache.set({ hidden }, location, stamp);
    }
    const mentions = hidden.map((file) => file.replaceAll('\\', '/'));
    if (mentions.length > 0) entry.isHiddenByOthers = true;
    hiders.push({ entry, mentions });
  }
  cache.save();
  hideMentioned(entries, hiders);
}

/** The files that are not sent this time, such as those of faulty rows. Their marks still hide their copies. */
export function unsentFilesWithMarks(entries: Entry[], cwd: string): Sendable[] {
  return entries.flatMap((entry) => {
    const { path, origin, row, reason } = entry;
    const isLeftForLater = reason?.is === 'odd' && reason.oddity === 'fresh';
    if (origin || !(row ?? entry.isHiddenByOthers ?? isLeftForLater)) return [];
    const file = fileAt(path, cwd);
    return file ? { ...entry, part: undefined, origin: file } : [];
  });
}

/** Only one of several copies is sent, so a mark on any of them hides them all. */
export async function hideCopies(
  entries: Sendable[],
  request: ImportRequest,
  identities: Identities,
  cache: DigestCache,
): Promise<void> {
  if (request.fields.is_public === false) return;
  async function isHidden(entry: Sendable): Promise<boolean> {
    if (entry.isHiddenByCopy || (await isHiddenFromOutside(entry, cache))) return true;
    // A copy of the entry is described, since the entry's visibility may still change.
    const item = entry.part && (await describe({ ...entry }, request).catch(ignoreFileFault));
    return item?.fields.is_public === false;
  }

  const alike = entries.filter((entry) => identities.sharesSize(entry));
  const hidden = new Set<Sendable>();
  for (const entry of alike) if (await isHidden(entry)) hidden.add(entry);
  const sizes = new Set([...hidden].map(({ origin }) => origin.size));
  const suspects = alike.filter(({ origin }) => sizes.has(origin.size));
  for (const entry of suspects) await identities.readIfNeeded(entry).catch(ignoreFileFault);
  const keys = new Set([...hidden].flatMap((entry) => identities.keysOf(entry)));
  const copies = suspects.filter(
    (entry) => !hidden.has(entry) && identities.keysOf(entry).some((key) => keys.has(key)),
  );
  for (const entry of copies) entry.isHiddenByCopy = true;
  // A copy hides its whole item, whose other files may have copies too.
  if (copies.some(({ part }) => part)) await hideCopies(entries, request, identities, cache);
}
