import { chmodSync, existsSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Directory } from '../../domain/directory.js';
import { type Failure, stopsBatch } from '../../domain/failure.js';
import { addIfNew } from '../../domain/lists.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { readSum, shortDigest, sumMatches } from '../../domain/sums.js';
import { type Many, type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { fetchVerified, type ItemFile, verifyFile } from '../../engine/fetch.js';
import { digestFile } from '../../files/digest.js';
import { nameKey, namesLike } from '../../files/safe-name.js';
import { ignoreDiskErrors, PRIVATE_FILE } from '../../store/json-file.js';
import { nameFor } from '../download/folder.js';
import type { Bag } from './bag.js';
import {
  type BagFile,
  bagIdOf,
  findSameFile,
  FORMER,
  nameInBag,
  newFolderFor,
  RECORD,
  recordText,
  sha256Of,
  staysInside,
} from './bag-format.js';
import type { BagWriter } from './bag-writer.js';
import { isReplaceable } from './create-plan.js';
import { isBehind, withNewVersion } from './versions.js';

/** A whole file in the work folder, named by `workNameOf`. */
export interface WorkFile {
  size: number;
  sha256: string;
  verified: boolean;
  /** Only for a file that has no name. */
  mimeType?: string;
}

/** A failure without its stack: a run may have one for every file of an archive. */
export type PlainFailure = Pick<Failure, 'kind' | 'facts'>;

export type FetchResults = Map<string, WorkFile | PlainFailure>;

/** The same from run to run until the file may have changed, so that a stopped run's bytes are not fetched again. */
export function workNameOf(item: Saber, file: ContentItem): string {
  return shortDigest(
    JSON.stringify([item.smid, file.name, file.hash_sum, isReplaceable(item, file) && item.last_update]),
  );
}

/** Fills `results` as it goes, so that they remain if it throws. A file that fails does not stop the others. */
export async function fetchFiles(
  connection: Connection,
  writer: BagWriter,
  items: Iterable<Saber>,
  positions: Map<string, readonly number[]>,
  results: FetchResults,
): Promise<void> {
  const checksums = new Checksums(connection);

  async function fetchOne({ item, file }: ItemFile, onBytes: OnBytes): Promise<void> {
    const key = workNameOf(item, file);
    const path = writer.workPath(key);
    // A run that was stopped may have left the whole file.
    let fetched = existsSync(path) ? await verifyFile(checksums, file, path, ['sha256']) : undefined;
    if (!fetched || checksums.contradicts(file, fetched.digests)) {
      rmSync(path, { force: true });
      fetched = await fetchVerified(
        checksums,
        { item, file },
        {
          path: `${path}.part`,
          damagedPath: `${path}.damaged`,
          algorithms: ['sha256'],
          onBytes,
        },
      );
      // FAT has no modes.
      ignoreDiskErrors(() => chmodSync(`${path}.part`, PRIVATE_FILE));
      renameSync(`${path}.part`, path);
    }
    const { size, digests, verified, mimeType } = fetched;
    results.set(key, {
      size,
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
  // A later file may have shown that this mucua's checksums do match, which makes an earlier mismatch damage.
  const toFetchAgain: ItemFile[] = [];
  for (const each of wanted()) {
    const result = results.get(workNameOf(each.item, each.file));
    if (result && 'verified' in result && !result.verified && checksums.isReliable(each.file))
      toFetchAgain.push(each);
  }
  await fetchAll(toFetchAgain);
}

export interface Staging {
  writer: BagWriter;
  listed: Directory;
  /** A fetched file that differs from the one that it should repair becomes a failure here. */
  fetched: FetchResults;
  prunes: boolean;
  /** The time of this run. */
  at: string;
}

/** Brings one item's folder up to date, in the pending change. Gives how many former files it dropped. */
export async function stageItem(
  { writer, listed, fetched, prunes, at }: Staging,
  item: Saber,
): Promise<number> {
  const { bag } = writer;
  const folder = bag.folders.get(bagIdOf(item)) ?? newFolderFor(item, listed);
  const before = bag.folders.has(bagIdOf(item)) ? bag.itemAt(folder) : undefined;
  const isRecordDamaged = bag.folders.has(bagIdOf(item)) && !before;
  const recorded =
    isRecordDamaged && !item.is_local ? await filesMatchingChecksums(bag, folder, item) : before?.files;
  const [oldFiles = [], former = []] = [recorded, before?.former].map((list) =>
    list?.filter(({ path }) => staysInside(path)),
  );

  function fetchedFileOf(file: ContentItem): WorkFile | undefined {
    const key = workNameOf(item, file);
    const [arrived, old] = [fetched.get(key), findSameFile(oldFiles, file)];
    if (!arrived || 'kind' in arrived) return undefined;
    const mayHaveChanged = arrived.verified || (isReplaceable(item, file) && old?.as_of !== item.last_update);
    if (!old || old.sha256 === arrived.sha256 || mayHaveChanged || !before?.isIntact) return arrived;
    fetched.set(key, { kind: 'backup_file_differs', facts: { path: `${folder}/${old.path}` } });
    return undefined;
  }

  const files: BagFile[] = [];
  const arrivals: [ContentItem, WorkFile][] = [];
  const staying = new Set<BagFile>();
  for (const file of new Map(item.content.map((each) => [workNameOf(item, each), each])).values()) {
    const [arrived, old] = [fetchedFileOf(file), findSameFile(oldFiles, file)];
    if (old && (!arrived || arrived.sha256 === old.sha256)) {
      staying.add(old);
      files.push(arrived ? { ...old, verified: arrived.verified, as_of: item.last_update } : old);
      if (arrived) writer.put(`${folder}/${old.path}`, workNameOf(item, file), arrived.sha256);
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

  // While a current file is missing, a former one may be the best copy left.
  const hasAllFiles = item.content.every((file) => {
    const result = fetched.get(workNameOf(item, file));
    return result ? !('kind' in result) : findSameFile(files, file);
  });
  const leaving = oldFiles.filter((old) => !staying.has(old));
  const isPruned = prunes && hasAllFiles && !(before && isBehind(item, before));
  const dropped = isPruned ? [...former.splice(0), ...leaving.splice(0)] : [];
  for (const { path } of dropped) writer.remove(`${folder}/${path}`);
  // A person may still read its earlier versions.
  const damagedRecord = isRecordDamaged && !isPruned && bag.bytesOf(`${folder}/${RECORD}`);
  if (damagedRecord) {
    const [size, sha256] = [damagedRecord.length, sha256Of(damagedRecord)];
    leaving.push({ name: null, hash_sum: '', path: RECORD, size, sha256, verified: false, as_of: null });
  }
  for (const old of leaving) {
    const path = freeName(`${FORMER}/${old.path}`, old.sha256);
    if (writer.move(`${folder}/${old.path}`, `${folder}/${path}`, old.sha256)) former.push({ ...old, path });
  }
  for (const [file, { size, sha256, verified, mimeType }] of arrivals) {
    const path = freeName(nameInBag(await nameFor({ item, file }, mimeType), item.kind), sha256);
    writer.put(`${folder}/${path}`, workNameOf(item, file), sha256);
    const { name, hash_sum } = file;
    files.push({ name, hash_sum, path, size, sha256, verified, as_of: item.last_update });
  }
  const { seenAt, earlier } = withNewVersion(before, { item, files, seenAt: at });
  const text = recordText({ item, seenAt, files, former, earlier: isPruned ? [] : earlier });
  writer.putText(`${folder}/${RECORD}`, [text]);
  return dropped.length;
}

/** For an item whose record in the bag is damaged, and whose files the mucua cannot send again. */
async function filesMatchingChecksums(bag: Bag, folder: string, item: Saber): Promise<BagFile[]> {
  const algorithms = item.content.flatMap(({ hash_sum }) => readSum(hash_sum)?.algorithm ?? []);
  const proven: BagFile[] = [];
  for (const inBag of bag.dataFiles(folder)) {
    const [location, sha256] = [bag.locate(inBag), bag.manifest.get(inBag)];
    if (!location || !sha256 || (await bag.damageOf(inBag, sha256))) continue;
    const digests = await digestFile(location, ['sha256', ...algorithms]);
    const file = item.content.find(
      (each) => !findSameFile(proven, each) && sumMatches(each.hash_sum, digests),
    );
    if (!file) continue;
    const [path, { size }] = [inBag.slice(folder.length + 1), lstatSync(location)];
    const { name, hash_sum } = file;
    proven.push({ name, hash_sum, path, size, sha256, verified: true, as_of: item.last_update });
  }
  return proven;
}

/** Marks the items that the mucua no longer has, or drops them. */
export function stageLost({ writer, prunes, at: lostAt }: Staging, folders: string[]): void {
  const { bag } = writer;
  if (prunes) {
    const lost = new Set(folders);
    for (const path of bag.manifest.keys()) if (lost.has(path.split('/', 5).join('/'))) writer.remove(path);
    return;
  }
  for (const folder of folders) {
    const bagItem = bag.itemAt(folder);
    // Writing a damaged record again would hide its damage.
    if (bagItem?.isIntact && !bagItem.lostAt)
      writer.putText(`${folder}/${RECORD}`, [recordText({ ...bagItem, lostAt })]);
  }
}
