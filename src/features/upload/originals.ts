/** Compares what is on the disk now with what the imports say that the mucua holds. */
import { existsSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { isFailure } from '../../domain/failure.js';
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import { addIfNew, groupBy } from '../../domain/lists.js';
import type { Locale } from '../../domain/locale.js';
import type { Algorithm } from '../../domain/sums.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { readIfExists } from '../../engine/items.js';
import { digestFile } from '../../files/digest.js';
import { isOfPrograms } from '../../files/junk.js';
import { inspect, type Oddity, type Spot } from '../../files/walk.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { keptSidecars } from '../../store/taken-out.js';
import { nameOf } from './describe.js';
import { isWithin } from './disk.js';
import { Duplicates } from './duplicates.js';
import { type Entry, type FileOrigin, ignoreFileFault, Parts, type Sendable } from './entry.js';
import { gather, type Gathered, type RootedRequest } from './gather.js';
import { Identities } from './identities.js';
import { takeSurvey } from './survey.js';

/** Nothing of the user's is lost with these. */
const NOT_ORIGINALS: Oddity[] = ['junk', 'own', 'folder_link', 'outside', 'sidecar'];

/** A file that the mucua should hold. */
export interface Held {
  item: ItemLabel;
  file: SentFile;
  /** All that the import put in that item. */
  siblings?: SentFile[];
}

export interface Originals {
  /** Those given, and the originals that reached the mucua in some other way. */
  held: Held[];
  /** For each path, what to give an upload so that it goes: its folder, or what is hidden. */
  unsent: Map<string, string>;
  /** Hidden keys, settings and caches, which are not compared. */
  ofPrograms: string[];
  /** How many `withdraw` erased from the mucua. */
  erased: number;
  /** They are kept on this computer. */
  sidecars: number;
}

type Original = Entry & { origin: FileOrigin; start: string };

export interface Comparison {
  /** Where to look for originals. */
  requests: RootedRequest[];
  /** The sheets and reports of imports, by their absolute paths. They are no originals. */
  sheets: Set<string>;
  own: Held[];
  /** What the other imports sent, the latest first. It counts only where an original has the same bytes. */
  others: Held[];
}

export async function compareOriginals(connection: Connection, comparison: Comparison): Promise<Originals> {
  const { requests, own, others } = comparison;
  const found: Originals = { held: [...own], unsent: new Map(), ofPrograms: [], erased: 0, sidecars: 0 };
  const [request] = requests;
  if (!request) return found;
  const cache = new DigestCache(connection.folders.cache);
  const originals = await findOriginals(connection, comparison, found);
  const matches = await matchesAmong(connection, originals, [...own, ...others], cache);
  const isListed = new Set(own);
  const strangers = originals.filter(({ path }, at) => {
    const match = matches[at];
    if (match && addIfNew(isListed, match))
      found.held.push({ item: match.item, file: { ...match.file, path } });
    return !match;
  });
  if (strangers.length > 0) await lookFor(connection, request, strangers, cache, found);
  return found;
}

/** Adds to `found` the sidecars that are kept, and what cannot be read as a file. */
async function findOriginals(
  connection: Connection,
  { requests, sheets }: Comparison,
  found: Originals,
): Promise<Original[]> {
  const isKept = keptSidecars(connection.folders);
  const seen = new Set([...sheets].map(keyOf));
  const originals: Original[] = [];
  const due = [...requests];
  for (const request of due) {
    const folders = request.paths.map((path) => resolve(request.cwd, path));
    for (const { isHidden, ...spot } of await spotsIn(connection, request, found)) {
      const { path, location } = spot;
      if (!addIfNew(seen, keyOf(location))) continue;
      const file = inspect(spot);
      const at = resolve(request.cwd, path);
      const start = (!isHidden && folders.find((folder) => isWithin(at, folder))) || at;
      if (isHidden && file.is !== 'odd' && isOfPrograms(basename(path))) found.ofPrograms.push(path);
      // An upload leaves a hidden folder out, unless it is named.
      else if (file.is === 'folder') due.push({ ...request, paths: [path], sheet: undefined });
      else if (file.is === 'unreadable') found.unsent.set(path, start);
      else if (file.is !== 'file') continue;
      else if (isKept({ name: basename(path), location })) found.sidecars++;
      else originals.push({ path, result: 'planned', origin: { ...file, isNamed: true }, start });
    }
  }
  return originals;
}

function keyOf(location: string | Buffer): string {
  return Buffer.from(location).toString('latin1');
}

/** All that an upload would meet there, with the sidecars. */
async function spotsIn(
  connection: Connection,
  request: RootedRequest,
  found: Originals,
): Promise<(Spot & { isHidden?: boolean })[]> {
  const { entries = [], sheet } = await gather(connection, request).catch(
    (error: unknown): Partial<Gathered> => {
      if (!isFailure(error, 'backup_folder')) throw error;
      found.unsent.set(error.facts.path, error.facts.path);
      return {};
    },
  );
  const unlisted = (sheet?.unlisted ?? []).map((path): Entry => ({ path, result: 'ignored' }));
  return [...entries, ...unlisted].flatMap(({ path, reason, origin, row, sidecars = [] }) => {
    const oddity = reason?.is === 'odd' ? reason.oddity : undefined;
    const beside = sidecars.map(({ name, location }) => ({ path: join(dirname(path), name), location }));
    const location = origin?.location ?? resolve(request.cwd, path);
    const isNoOriginal =
      !path ||
      isWebAddress(path) ||
      reason?.is === 'sidecar' ||
      (oddity && NOT_ORIGINALS.includes(oddity)) ||
      (row && !existsSync(location));
    return isNoOriginal
      ? beside
      : [{ path, location, isHidden: oddity === 'hidden' && !sidecars.length }, ...beside];
  });
}

/** For each original, the first of `known` with its bytes. A file that has not changed since it was sent is not read again. */
function matchesAmong(
  connection: Connection,
  originals: Original[],
  known: Held[],
  cache: DigestCache,
): Promise<(Held | undefined)[]> {
  const sourceOf = ({ file }: Held): Pick<SentFile, 'size' | 'digests'> => file.original ?? file;
  const byKey = new Map(
    known.toReversed().flatMap((held) => identityKeys(sourceOf(held)).map((key) => [key, held])),
  );
  const bySize = groupBy(known.map(sourceOf), ({ size }) => String(size));
  const matchOf = (digests = {}): Held | undefined =>
    identityKeys({ digests }).flatMap((key) => byKey.get(key) ?? [])[0];
  return runBatch(connection, originals, {
    step: 'comparing',
    async work({ origin: { location, size, stamp } }) {
      const sameSize = bySize.get(String(size));
      const cached = sameSize && matchOf(cache.get(location, stamp));
      if (!sameSize || cached) return cached;
      const algorithms = sameSize.flatMap(({ digests }) => Object.keys(digests) as Algorithm[]);
      return matchOf(await digestFile(location, algorithms, signalOf(connection)).catch(ignoreFileFault));
    },
  });
}

/** For each file whose item is gone, the item that has its bytes now, such as one that another computer restored. */
export async function findMoved(
  connection: Connection,
  locale: Locale,
  missing: Held[],
): Promise<(Held | undefined)[]> {
  const entries = missing.map(({ file: { path } }): Sendable => ({
    path,
    result: 'planned',
    origin: { url: path, size: 0 },
  }));
  const { stored } = await takeSurvey(connection, { paths: [], fields: {}, locale }, entries, {});
  return runBatch(connection, missing, {
    step: 'comparing',
    async work({ item, file }) {
      const match = await stored.find({ ...file, title: item.title }).catch(ignoreFileFault);
      if (!match?.file || (await readIfExists(connection, item))) return undefined;
      const { name, hash_sum } = match.file;
      return { item: labelOf(match.item), file: { ...file, name: name ?? file.name, hash_sum } };
    },
  });
}

/** Another upload, or another person, may have sent them. */
async function lookFor(
  connection: Connection,
  request: RootedRequest,
  strangers: Original[],
  cache: DigestCache,
  found: Originals,
): Promise<void> {
  const survey = await takeSurvey(connection, request, strangers, { cache });
  const identities = new Identities(survey, request, strangers, signalOf(connection));
  const duplicates = new Duplicates(survey, request, identities, new Parts(strangers));
  await runBatch(connection, strangers, {
    step: 'comparing',
    async work(entry) {
      const { path, origin } = entry;
      const match = await duplicates.findOnMucua(entry).catch(ignoreFileFault);
      if (!match && survey.privateBytes.wasErased(identities.keysOf(entry))) return void found.erased++;
      if (!match?.file) return void found.unsent.set(path, entry.start);
      const own = { size: origin.size, digests: identities.digestsOf(origin) ?? {} };
      const copy = duplicates.storedCopyOf(entry);
      const bytes = copy ? { ...copy, original: own } : own;
      const { name, hash_sum } = match.file;
      const file = { path, ...bytes, name: name ?? nameOf(entry), hash_sum, position: 0 };
      const at = found.held.findIndex((held) => held.file.path === path && held.file.hash_sum === hash_sum);
      found.held[at < 0 ? found.held.length : at] = { item: labelOf(match.item), file };
    },
  });
}
