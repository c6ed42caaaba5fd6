/** Brings an upload's entries to the gate: the marks around them, on their copies, and in what was sent before. */

import { basename, dirname, join, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { keysToFile, keysToSeek } from '../../domain/picture.js';
import type { Connection } from '../../engine/connection.js';
import { WITHDRAWN } from '../../engine/gate/holders.js';
import { emptyMarker, isMarker, type Marker, Marks, marksIn } from '../../engine/gate/marks.js';
import type { Mark } from '../../engine/gate/verdict.js';
import { HOLDINGS_VERSION } from '../../files/holdings.js';
import { isHidden, isTrash } from '../../files/junk.js';
import { isSheet } from '../../files/media-type.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
import { readableName } from '../../files/names.js';
import { inspect } from '../../files/walk.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { pathKey } from '../../store/journal-sent.js';
import type { DigestCache } from '../../store/stamp-cache.js';
import { isHiddenByRow } from './companions.js';
import { describe, holdBack, isOrderedPublic, outerMarks } from './describe.js';
import { isPluggedIn, isWithin } from './disk.js';
import {
  addMarks,
  type Entry,
  type FileOrigin,
  ignoreFileFault,
  isPublic,
  type Parts,
  type Sendable,
} from './entry.js';
import type { RootedRequest } from './gather.js';
import type { Identities } from './identities.js';
import { canContinue, stateOf } from './imports.js';
import type { Survey } from './survey.js';
import { namesWithdrawn } from './withdrawn-words.js';

/** Reads the sheets and notes among the entries, and beside what was given. `own` are the sheet and the report. */
export function readMarks(
  connection: Connection,
  entries: Entry[],
  request: RootedRequest,
  own: ReadonlySet<string>,
): Promise<Marks> {
  const { cwd } = request;
  const markers = entries.flatMap((entry): Marker | [] => {
    const file = isMarker(entry.path) && markingFile(entry, cwd);
    if (!file) return [];
    if (isOrderedPublic(entry, request)) return { ...file, isHidden: false };
    return isHiddenByRow(entry) || outerMarks(entry).length > 0 ? { ...file, isHidden: true } : file;
  });
  const named = entries.flatMap(({ origin }) =>
    origin?.location && origin.isNamed ? readableName(origin.location) : [],
  );
  const holdsFiles = (folder: string): boolean =>
    entries.some(
      ({ path, origin }) =>
        !isSheet(path) && origin?.location && readableName(origin.location).startsWith(join(folder, '/')),
    );
  const given = [...startsOf(request), ...named];
  return Marks.read(connection, { given, markers, holdsFiles, except: own, cwd });
}

/** The files and folders that a request names. */
export function startsOf({ paths, sheet, cwd = '/' }: ImportRequest): string[] {
  const starts = paths.length === 0 && sheet ? [dirname(sheet)] : paths.filter((path) => !isWebAddress(path));
  return starts.map((path) => resolve(cwd, path));
}

export function markAll(entries: Entry[], marks: Marks, cwd: string): void {
  for (const entry of entries) {
    const { origin, path } = entry;
    if (origin?.url !== undefined || !path) continue;
    addMarks(entry, marks.of(origin?.location ?? resolve(cwd, path)));
    if (origin?.target) addMarks(entry, marks.of(origin.target));
  }
}

/** Only a file that was named can be one. Above the path as typed, a hidden folder counts only on a plugged-in disk. */
export function markHidden({ store }: Connection, entries: Entry[]): void {
  const { config, state, cache } = store.folders;
  for (const entry of entries) {
    if (!entry.origin?.location) continue;
    const at = readableName(entry.origin.location);
    const liesHidden =
      at.split('/').some(isTrash) || (isPluggedIn(at) ? at : entry.path).split('/').some(isHidden);
    // A text that was typed or piped goes up from a folder of bbx's own.
    if (liesHidden && ![config, state, cache].some((own) => isWithin(at, own))) addMarks(entry, ['hidden']);
  }
}

/** The file of a note or a sheet. One that is excluded is read too, or leaving it out would publish what it hides. */
function markingFile({ path, origin, reason }: Entry, cwd: string): Marker | undefined {
  if (origin?.location) return origin;
  const isLeftOut = reason?.is === 'odd' && (reason.oddity === 'excluded' || reason.oddity === 'outside');
  if (isLeftOut || reason?.is === 'row') return fileAt(path, cwd);
  if (reason?.is === 'odd' && reason.oddity === 'empty') return emptyMarker(resolve(cwd, path));
  // A sheet that cannot be opened may hide anything.
  return reason?.is === 'failure' ? { location: resolve(cwd, path), stamp: '' } : undefined;
}

function fileAt(path: string, cwd: string): FileOrigin | undefined {
  const found = inspect({ path, location: resolve(cwd, path) });
  return found.is === 'file' ? { ...found, isNamed: false } : undefined;
}

/** The rest of a private import that was cut stays private, when somebody repeats it and forgets the flag. */
export function hideRestOfPrivate(entries: Sendable[], { journals }: Survey, request: ImportRequest): void {
  if (request.fields.is_public !== undefined) return;
  const starts = journals.flatMap((journal) => {
    const { privateRequest } = journal.state;
    return privateRequest && canContinue(stateOf(journal))
      ? [...startsOf(privateRequest), ...privateRequest.paths]
      : [];
  });
  for (const entry of starts.length > 0 ? entries : []) {
    const at = entry.origin.url ?? readableName(entry.origin.location);
    if (starts.some((start) => at === start || at.startsWith(join(start, '/'))))
      addMarks(entry, ['was_private']);
  }
}

/** By its row, its path, a sheet, a note or a sidecar. It never opens the file, and a sidecar only once. */
export async function isHiddenFromOutside(entry: Entry, cache: DigestCache): Promise<boolean> {
  const { path, sidecars = [] } = entry;
  if (isOrderedPublic(entry)) return false;
  if (entry.row?.fields.is_public === false || outerMarks(entry).length > 0) return true;
  for (const sidecar of sidecars) {
    const found = inspect({ path: '', location: sidecar.location });
    const key = ['marks', sidecar.location, 'stamp' in found ? found.stamp : '', basename(path)];
    let known = cache.getFact<{ marks: Mark[] }>(...key);
    if (!known) {
      known = { marks: marksIn(await readSidecar(sidecar, basename(path))) };
      cache.setFact(known, ...key);
    }
    if (known.marks.length > 0) return true;
  }
  return false;
}

/** The files that are not sent this time, such as those of faulty rows. Their marks still hide their copies. */
export function unsentFilesWithMarks(entries: Entry[], cwd: string): Sendable[] {
  return entries.flatMap((entry) => {
    const { path, origin, row, reason } = entry;
    const isLeftForLater = reason?.is === 'odd' && reason.oddity === 'fresh';
    if (origin || !(row ?? entry.marks ?? isLeftForLater)) return [];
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
  async function isMarked(entry: Sendable): Promise<boolean> {
    if (entry.marks?.includes('copy') || (await isHiddenFromOutside(entry, cache))) return true;
    if (!entry.part) return false;
    const lead = entry.part.lead ?? entry;
    const parts = [lead, ...(lead.part?.others ?? [])];
    for (const part of parts) if (await isHiddenFromOutside(part, cache)) return true;
    // What its item's files hold is remembered, so that a rerun opens none of them.
    const { fields, keepsLocation, usesGps, stripsLocation } = request;
    const files = parts.map(({ origin, marks, row }) => [origin, marks, row?.fields]);
    const key = [
      'held',
      JSON.stringify([HOLDINGS_VERSION, files, fields, keepsLocation, usesGps, stripsLocation]),
    ];
    const known = cache.getFact<{ isHeld: boolean }>(...key);
    if (known) return known.isHeld;
    // A copy of the entry is described, since the entry's visibility may still change.
    const item = await describe({ ...entry }, request).catch(ignoreFileFault);
    const isHeld = item?.verdict.is === 'held';
    if (item) cache.setFact({ isHeld }, ...key);
    return isHeld;
  }
  const alike = entries.filter((entry) => identities.sharesSize(entry));
  const hidden = new Set<Sendable>();
  for (const entry of alike) if (await isMarked(entry)) hidden.add(entry);
  const sizes = new Set([...hidden].map(({ origin }) => origin.size));
  const suspects = alike.filter(({ origin }) => sizes.has(origin.size));
  for (const entry of suspects) await identities.readIfNeeded(entry).catch(ignoreFileFault);
  const keys = new Set([...hidden].flatMap((entry) => identities.keysOf(entry)));
  const copies = suspects.filter(
    (entry) => !hidden.has(entry) && identities.keysOf(entry).some((key) => keys.has(key)),
  );
  for (const entry of copies) addMarks(entry, ['copy']);
  // A copy hides its whole item, whose other files may have copies too.
  if (copies.some(({ part }) => part)) await hideCopies(entries, request, identities, cache);
}

/** The same for photos that differ only in their tags, which are all sent. Call it once the entries are described. */
export async function hideSamePictures(
  parts: Parts,
  request: ImportRequest,
  identities: Identities,
  cache: DigestCache,
): Promise<void> {
  const { entries } = parts;
  // A copy of a planned file has no item yet, and goes if that file fails.
  const due = entries.filter(
    (entry) => !entry.item && entry.result !== 'ignored' && entry.becomes?.verdict.is !== 'held',
  );
  if (!due.some(({ becomes }) => becomes)) return;
  const keys = new Set<string>();
  for (const entry of entries) {
    const isHeld = entry.becomes?.verdict.is === 'held' || isPublic(entry) === false;
    if (isHeld || (!entry.becomes && (await isHiddenFromOutside(entry, cache))))
      for (const key of keysToFile(identities.pictureOf(entry))) keys.add(key);
  }
  if (keys.size === 0) return;
  const copies: Sendable[] = [];
  for (const entry of due) {
    await yieldToEventLoop();
    if (keysToSeek(identities.pictureOf(entry)).some((key) => keys.has(key))) copies.push(entry);
  }
  for (const entry of copies) await holdBack(parts.of(entry), ['copy'], request);
  // A copy hides its whole item, whose other files may have copies too.
  if (copies.some(({ part, becomes }) => part && becomes))
    await hideSamePictures(parts, request, identities, cache);
}

/** Whether its bytes or its picture are private in some item, it was withdrawn, or what was sent from its path is private or was deleted. */
export async function onceHiddenMarks(
  entry: Sendable,
  { stored, sentBefore, privateBytes, wasLeftPublic, wentWithDisk, withdrawnWords }: Survey,
  identities: Identities,
  { resends, fields }: ImportRequest,
): Promise<Mark[]> {
  const { origin } = entry;
  await identities.readIfNeeded(entry);
  const holders = privateBytes.holdersOf([identities.digestsOf(origin), identities.copyOf(entry)?.digests]);
  if (holders.some((smid) => smid !== WITHDRAWN)) return ['copy'];
  const picture =
    sentBefore.isEmpty && !privateBytes.hasWithdrawn ? [] : keysToSeek(identities.pictureOf(entry));
  if (holders.length > 0 || privateBytes.wasWithdrawn(picture)) return ['withdrawn'];
  if (await namesWithdrawn(entry, withdrawnWords)) return ['withdrawn_words'];
  if (sentBefore.isEmpty) return [];

  for (const { item, wasPrivate } of sentBefore.find(picture)) {
    if (!stored.get(item.smid)?.isFresh) await stored.refresh(item);
    const now = stored.get(item.smid);
    if (now && !now.is_public) return ['copy'];
    if (!now && !fields.is_public && !(wasLeftPublic(item.smid) ?? !wasPrivate)) return ['was_private'];
  }

  const atPath = origin.location ? sentBefore.find([pathKey(readableName(origin.location))]) : [];
  const sends = [...atPath, ...sentBefore.find(identities.keysOf(entry))];
  for (const { item } of sends) if (!stored.get(item.smid)?.isFresh) await stored.refresh(item);
  const items = sends.flatMap(({ item }) => stored.get(item.smid) ?? []);
  if (items.some(({ is_public }) => !is_public)) return ['was_private'];
  if (items.length > 0) return [];
  const wasHidden = sends.some(({ item, wasPrivate }) => wasPrivate || wasLeftPublic(item.smid) === false);
  if (wasHidden && !fields.is_public) return ['was_private'];
  return resends || wentWithDisk(atPath) ? [] : ['deleted'];
}
