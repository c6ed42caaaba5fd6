import { chmodSync, existsSync, lstatSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Directory } from '../../domain/directory.js';
import { type Failure, stopsBatch } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { readSum, shortDigest, sumMatches } from '../../domain/sums.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { fetchFile, type ItemFile } from '../../engine/fetch.js';
import { digestFile } from '../../files/digest.js';
import { PartialFile } from '../../files/partial-file.js';
import { nameKey, namesLike } from '../../files/safe-name.js';
import { ignoreDiskErrors, PRIVATE_FILE } from '../../store/json-file.js';
import { nameFor } from '../download/folder.js';
import type { Bag } from './bag.js';
import {
  entryText,
  FORMER,
  idOf,
  keptAs,
  type KeptFile,
  nameInBag,
  newFolderFor,
  RECORD,
  staysInside,
} from './bag-format.js';
import type { BagWriter } from './bag-writer.js';
import { isReplaceable } from './create-plan.js';

/** A whole file in the work folder, under its key. */
export interface Fetched {
  size: number;
  sha256: string;
  verified: boolean;
  /** Only for a file that has no name. */
  mimeType?: string;
}

/** A failure without its stack: a run may hold one for every file of an archive. */
export type Setback = Pick<Failure, 'kind' | 'facts'>;

export type Fetches = Map<string, Fetched | Setback>;

/** The same from run to run until the file may have changed, so that a cut run's bytes are not fetched again. */
export function workNameOf(item: Saber, file: ContentItem): string {
  return shortDigest(
    JSON.stringify([item.smid, file.name, file.hash_sum, isReplaceable(item, file) && item.last_update]),
  );
}

/** Fills `results` by key as it goes, so that they outlast what stops it. One file fails alone. */
export async function fetchFiles(
  connection: Connection,
  writer: BagWriter,
  items: Iterable<Saber>,
  positions: Map<string, readonly number[]>,
  results: Fetches,
): Promise<void> {
  const sums = new Checksums(connection);

  async function fetchOne({ item, file }: ItemFile, onBytes: OnBytes): Promise<void> {
    const key = workNameOf(item, file);
    const path = writer.workPath(key);
    const sum = readSum(file.hash_sum);
    const digestsNow = (): ReturnType<typeof digestFile> =>
      digestFile(path, sum ? ['sha256', sum.algorithm] : ['sha256'], signalOf(connection));
    let digests = existsSync(path) ? await digestsNow() : undefined;
    let mimeType: string | undefined;
    if (!digests || sums.contradicts(file, digests)) {
      rmSync(path, { force: true });
      const partial = new PartialFile(`${path}.part`);
      ({ mimeType } = await fetchFile(
        sums,
        { item, file },
        partial,
        new PartialFile(`${path}.damaged`),
        onBytes,
      ));
      // FAT has no modes.
      ignoreDiskErrors(() => chmodSync(partial.path, PRIVATE_FILE));
      renameSync(partial.path, path);
      digests = await digestsNow();
    }
    const verified = sums.proves(file, digests);
    results.set(key, {
      size: statSync(path).size,
      sha256: digests.sha256 ?? '',
      verified,
      mimeType: file.name ? undefined : mimeType,
    });
  }

  function* wanted(): Generator<ItemFile> {
    for (const item of items)
      for (const position of positions.get(item.smid) ?? [])
        yield { item, file: item.content[position] as ContentItem };
  }

  const fetchAll = (files: Many<ItemFile>): Promise<unknown> =>
    runBatch<ItemFile, unknown>(connection, files, {
      step: 'saving',
      parallel: readsAtOnce(connection),
      nameOf: ({ item, file }) => file.name ?? item.title,
      sizeOf: ({ file }) => file.size ?? undefined,
      work: fetchOne,
      stops: (failure) => failure.kind !== 'no_local_copy' && stopsBatch(failure),
      failed: ({ item, file }, { kind, facts }) => results.set(workNameOf(item, file), { kind, facts }),
    });

  const length = [...positions.values()].reduce((total, list) => total + list.length, 0);
  if (length === 0) return;
  await fetchAll({ length, [Symbol.iterator]: wanted });
  // A later file may have shown that this mucua's sums do match, which makes an earlier mismatch damage.
  const suspects: ItemFile[] = [];
  for (const each of wanted()) {
    const result = results.get(workNameOf(each.item, each.file));
    if (result && 'verified' in result && !result.verified && sums.isReliable(each.file)) suspects.push(each);
  }
  await fetchAll(suspects);
}

export interface Staging {
  writer: BagWriter;
  listed: Directory;
  /** A file that turns out not to be the one that it should mend becomes a failure here. */
  fetched: Fetches;
  prunes: boolean;
}

/** Brings one item's folder up to date, in the pending change. Gives how many former files it dropped. */
export async function stageItem({ writer, listed, fetched, prunes }: Staging, item: Saber): Promise<number> {
  const { bag } = writer;
  const folder = bag.folders.get(idOf(item)) ?? newFolderFor(item, listed);
  const before = bag.folders.has(idOf(item)) ? bag.entryAt(folder) : undefined;
  const isRecordRotten = bag.folders.has(idOf(item)) && !before;
  const recorded = isRecordRotten && !item.is_local ? await provenFiles(bag, folder, item) : before?.files;
  const [held = [], former = []] = [recorded, before?.former].map((list) =>
    list?.filter(({ path }) => staysInside(path)),
  );

  function arrivalOf(file: ContentItem): Fetched | undefined {
    const key = workNameOf(item, file);
    const [arrived, kept] = [fetched.get(key), keptAs(held, file)];
    if (!arrived || 'kind' in arrived) return undefined;
    const mayHaveChanged =
      arrived.verified || (isReplaceable(item, file) && kept?.as_of !== item.last_update);
    if (!kept || kept.sha256 === arrived.sha256 || mayHaveChanged || !before?.isIntact) return arrived;
    fetched.set(key, { kind: 'backup_file_differs', facts: { path: `${folder}/${kept.path}` } });
    return undefined;
  }

  const files: KeptFile[] = [];
  const arrivals: [ContentItem, Fetched][] = [];
  const staying = new Set<KeptFile>();
  for (const file of new Map(item.content.map((each) => [workNameOf(item, each), each])).values()) {
    const [arrived, kept] = [arrivalOf(file), keptAs(held, file)];
    if (kept && (!arrived || arrived.sha256 === kept.sha256)) {
      staying.add(kept);
      files.push(arrived ? { ...kept, verified: arrived.verified, as_of: item.last_update } : kept);
      if (arrived) writer.put(`${folder}/${kept.path}`, workNameOf(item, file), arrived.sha256);
    } else if (arrived) arrivals.push([file, arrived]);
  }

  const taken = new Set([RECORD, FORMER, ...[...files, ...former].map(({ path }) => path)].map(nameKey));
  function freeName(name: string, sha256: string): string {
    for (const names = namesLike(name); ;) {
      const candidate = names.next().value;
      const path = `${folder}/${candidate}`;
      const isVacant = !bag.manifest.has(path) && !lstatSync(join(bag.root, path), { throwIfNoEntry: false });
      const isFree = isVacant || bag.pending.remove.has(path) || bag.manifest.get(path) === sha256;
      if (isFree && addIfNew(taken, nameKey(candidate))) return candidate;
    }
  }

  // While a present file is lacking, a former one may be the best that there is.
  const holdsAll = item.content.every((file) => {
    const result = fetched.get(workNameOf(item, file));
    return result ? !('kind' in result) : keptAs(files, file);
  });
  const leaving = held.filter((kept) => !staying.has(kept));
  const dropped = prunes && holdsAll ? [...former.splice(0), ...leaving.splice(0)] : [];
  for (const { path } of dropped) writer.remove(`${folder}/${path}`);
  for (const kept of leaving) {
    const path = freeName(`${FORMER}/${kept.path}`, kept.sha256);
    if (writer.move(`${folder}/${kept.path}`, `${folder}/${path}`, kept.sha256))
      former.push({ ...kept, path });
  }
  for (const [file, { size, sha256, verified, mimeType }] of arrivals) {
    const path = freeName(nameInBag(await nameFor({ item, file }, mimeType), item.kind), sha256);
    writer.put(`${folder}/${path}`, workNameOf(item, file), sha256);
    files.push({
      name: file.name,
      hash_sum: file.hash_sum,
      path,
      size,
      sha256,
      verified,
      as_of: item.last_update,
    });
  }
  writer.putText(`${folder}/${RECORD}`, [entryText({ item, files, former })]);
  return dropped.length;
}

/** The files in an item's folder whose bytes match its sums. The mucua cannot give them again, and their record has rotted. */
async function provenFiles(bag: Bag, folder: string, item: Saber): Promise<KeptFile[]> {
  const algorithms = item.content.flatMap(({ hash_sum }) => readSum(hash_sum)?.algorithm ?? []);
  const proven: KeptFile[] = [];
  for (const inBag of bag.payload(folder)) {
    const [location, sha256] = [bag.locate(inBag), bag.manifest.get(inBag)];
    if (!location || !sha256 || (await bag.damageOf(inBag, sha256))) continue;
    const digests = await digestFile(location, ['sha256', ...algorithms]);
    const file = item.content.find((each) => !keptAs(proven, each) && sumMatches(each.hash_sum, digests));
    if (!file) continue;
    const [path, { size }] = [inBag.slice(folder.length + 1), lstatSync(location)];
    proven.push({
      name: file.name,
      hash_sum: file.hash_sum,
      path,
      size,
      sha256,
      verified: true,
      as_of: item.last_update,
    });
  }
  return proven;
}

/** Marks the items that the mucua no longer has, or drops them. */
export function stageLost(writer: BagWriter, folders: string[], prunes: boolean): void {
  const { bag } = writer;
  if (prunes) {
    const doomed = new Set(folders);
    for (const path of bag.manifest.keys()) if (doomed.has(path.split('/', 5).join('/'))) writer.remove(path);
    return;
  }
  const lostAt = new Date().toISOString();
  for (const folder of folders) {
    const entry = bag.entryAt(folder);
    // Writing a rotten record again would hide its damage.
    if (entry?.isIntact && !entry.lostAt)
      writer.putText(`${folder}/${RECORD}`, [entryText({ ...entry, lostAt })]);
  }
}
