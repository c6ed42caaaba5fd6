import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Directory } from '../../../domain/directory.js';
import { addIfNew } from '../../../domain/lists.js';
import type { ContentItem, Saber } from '../../../domain/saber.js';
import { readSum, sumMatches } from '../../../domain/sums.js';
import { digestFile } from '../../../files/digest.js';
import { nameKey, namesLike } from '../../../files/safe-name.js';
import { nameFor } from '../../download/folder.js';
import type { Bag } from '../bag/bag.js';
import { entryText, FORMER, idOf, keptAs, type KeptFile, newFolderFor, RECORD } from '../bag/entry.js';
import { nameInBag, staysInside } from '../bag/format.js';
import type { BagWriter } from '../bag/writer.js';
import { type Fetched, type Fetches, keyOf } from './fetch.js';
import { isReplaceable } from './survey.js';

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
    const key = keyOf(item, file);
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
  for (const file of new Map(item.content.map((each) => [keyOf(item, each), each])).values()) {
    const [arrived, kept] = [arrivalOf(file), keptAs(held, file)];
    if (kept && (!arrived || arrived.sha256 === kept.sha256)) {
      staying.add(kept);
      files.push(arrived ? { ...kept, verified: arrived.verified, as_of: item.last_update } : kept);
      if (arrived) writer.put(`${folder}/${kept.path}`, keyOf(item, file), arrived.sha256);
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
    const result = fetched.get(keyOf(item, file));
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
    writer.put(`${folder}/${path}`, keyOf(item, file), sha256);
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
