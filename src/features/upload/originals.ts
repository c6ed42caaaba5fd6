/** Compares what is on the disk now with what an import says that the mucua holds. */
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import type { Algorithm } from '../../domain/sums.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { digestFile } from '../../files/digest.js';
import { inspect, type Oddity } from '../../files/walk.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { nameOf } from './describe.js';
import { Duplicates } from './duplicates.js';
import { type Entry, type FileOrigin, ignoreFileFault, Parts } from './entry.js';
import { gather, type RootedRequest } from './gather.js';
import { Identities } from './identities.js';
import { takeSurvey } from './survey.js';

/** Nothing of the user's is lost with these. */
const NOT_ORIGINALS: Oddity[] = ['junk', 'own', 'folder_link', 'outside'];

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
  unsent: string[];
  sidecars: number;
  unseen: string[];
}

type Original = Entry & { origin: FileOrigin };

export async function compareOriginals(
  connection: Connection,
  asked: ImportRequest | undefined,
  known: Held[],
): Promise<Originals> {
  const found: Originals = { held: [...known], unsent: [], sidecars: 0, unseen: [] };
  if (!asked) return found;
  // What was left out on purpose would be erased too.
  const { exclude, minAgeSeconds, choices, isQuick, ...rest } = asked;
  const cwd = asked.cwd ?? connection.host.cwd;
  const given = [...asked.paths, ...(asked.sheet ? [asked.sheet] : [])].filter((path) => !isWebAddress(path));
  found.unseen = given.filter((path) => !existsSync(resolve(cwd, path)));
  if (asked.sheet && found.unseen.length > 0) return found;
  const request = { ...rest, cwd, paths: asked.paths.filter((path) => !found.unseen.includes(path)) };

  const cache = new DigestCache(connection.folders.cache);
  const originals = await findOriginals(connection, request, found);
  const strangers = await notAmong(connection, originals, known, cache);
  if (strangers.length > 0) await lookFor(connection, request, strangers, cache, found);
  return found;
}

/** Adds to `found` what cannot be read as a file. */
async function findOriginals(
  connection: Connection,
  request: RootedRequest,
  found: Originals,
): Promise<Original[]> {
  const { entries, sheet } = await gather(connection, request);
  const unlisted = (sheet?.unlisted ?? []).map((path): Entry => ({ path, result: 'ignored' }));
  const originals = new Map<string, Original>();
  for (const { path, reason, origin } of [...entries, ...unlisted]) {
    const oddity = reason?.is === 'odd' ? reason.oddity : undefined;
    if (!path || isWebAddress(path) || (oddity && NOT_ORIGINALS.includes(oddity))) continue;
    if (reason?.is === 'sidecar' || oddity === 'sidecar') {
      found.sidecars++;
      continue;
    }
    const spot = inspect({ path, location: origin?.location ?? resolve(request.cwd, path) });
    if (spot.is === 'file') {
      const { location, size, stamp } = spot;
      const origin = { location, size, stamp, isNamed: true };
      originals.set(location.toString('latin1'), { path, result: 'planned', origin });
    } else if (spot.is !== 'odd') found.unsent.push(path);
  }
  return [...originals.values()];
}

/** A file that has not changed since it was sent is not read again. */
async function notAmong(
  connection: Connection,
  originals: Original[],
  known: Held[],
  cache: DigestCache,
): Promise<Original[]> {
  const sources = known.map(({ file }) => file.original ?? file);
  const keys = new Set(sources.flatMap(identityKeys));
  const bySize = groupBy(sources, ({ size }) => String(size));
  const isKnown = await runBatch(connection, originals, {
    step: 'comparing',
    async work({ origin: { location, size, stamp } }) {
      const sameSize = bySize.get(String(size));
      if (!sameSize) return false;
      const matches = (digests = {}): boolean => identityKeys({ digests }).some((key) => keys.has(key));
      if (matches(cache.get(location, stamp))) return true;
      const algorithms = sameSize.flatMap(({ digests }) => Object.keys(digests) as Algorithm[]);
      return matches(await digestFile(location, algorithms, signalOf(connection)).catch(ignoreFileFault));
    },
  });
  return originals.filter((_, at) => !isKnown[at]);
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
      if (!match?.file) return void found.unsent.push(path);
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
