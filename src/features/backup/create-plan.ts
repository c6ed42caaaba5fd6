/** How the bag differs from what the mucua lists. Nothing is written here. */
import type { ContentItem, Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import type { Bag } from './bag.js';
import { type BagFile, bagIdOf, findSameFile } from './bag-format.js';
import type { Listing } from './listing.js';
import { isBehind, repeatsEarlier } from './versions.js';

/** A file that the bag lacks, or could not get. */
export interface MissingFile {
  ref: string;
  title: string;
  file: string | null;
}

export interface BagChanges {
  /** Each item whose folder must change, by smid, with the positions of the files to fetch. */
  changed: Map<string, readonly number[]>;
  added: number;
  /** `smid position` of the files that the bag lists, but that are damaged or missing. */
  damaged: Set<string>;
  /** Files that are only on other mucuas. */
  elsewhere: MissingFile[];
  /** Former files that `--prune` drops. */
  former: number;
  /** Earlier versions that `--prune` drops. */
  versions: number;
  /** Items whose record on the mucua is older than one in the bag. */
  outdated: number;
  /** Items that the mucua has made public, has again, or has as they once were. After a lost disk, a sync does that. */
  setBack: number;
}

/** It reads every file of these items in the bag, since only reading shows damage. */
export async function compareWithBag(
  connection: Connection,
  bag: Bag,
  { items }: Listing,
  prunes: boolean,
): Promise<BagChanges> {
  const checksums = new Checksums(connection);
  const found: BagChanges = {
    changed: new Map(),
    added: 0,
    damaged: new Set(),
    elsewhere: [],
    former: 0,
    versions: 0,
    outdated: 0,
    setBack: 0,
  };

  async function compare(item: Saber): Promise<void> {
    const folder = bag.folders.get(bagIdOf(item));
    const bagItem = folder ? bag.itemAt(folder) : undefined;
    const wanted: number[] = [];
    let hasAllFiles = true;
    for (const [position, file] of item.content.entries()) {
      if (findSameFile(item.content, file) !== file) continue;
      const inBag = findSameFile(bagItem?.files ?? [], file);
      const isDamaged =
        inBag && (await bag.damageOf(`${folder}/${inBag.path}`, inBag.sha256, signalOf(connection)));
      if (isDamaged) found.damaged.add(`${item.smid} ${position}`);
      if (inBag && !isDamaged && !(item.is_local && mayDiffer(checksums, item, file, inBag))) continue;
      // A damaged file that cannot be fetched again must be reported as a failure.
      if (item.is_local || isDamaged) wanted.push(position);
      else {
        found.elsewhere.push({ ref: item.ref, title: item.title, file: file.name });
        hasAllFiles = false;
      }
    }
    const replaced = bagItem?.files.filter((inBag) => !findSameFile(item.content, inBag)) ?? [];
    const isOutdated = bagItem && isBehind(item, bagItem);
    const isPruned = bagItem && prunes && hasAllFiles && !isOutdated;
    const former = isPruned ? replaced.length + bagItem.former.length : 0;
    const versions = isPruned ? bagItem.earlier.length : 0;
    const isSame =
      bagItem?.isIntact && !bagItem.lostAt && JSON.stringify(bagItem.item.raw) === JSON.stringify(item.raw);
    found.former += former;
    found.versions += versions;
    if (isOutdated) found.outdated++;
    const isPublished = item.is_public && (bagItem?.item.is_public === false || bagItem?.lostAt);
    if (isPublished || (bagItem && !isSame && !isOutdated && repeatsEarlier(item, bagItem))) found.setBack++;
    if (!folder) found.added++;
    // `slice` frees the array's unused memory, which adds up over a whole archive.
    if (!isSame || wanted.length + former + versions > 0) found.changed.set(item.smid, wanted.slice());
  }

  await runBatch(connection, items, {
    step: 'comparing_backup',
    nameOf: ({ title }) => title,
    work: compare,
  });
  return found;
}

/** An artigo's file is replaced under its name, and only a checksum that was seen to match is sure to change with it. */
export function isReplaceable(item: Saber, { hash_sum }: ContentItem): boolean {
  return !hash_sum || item.kind === 'artigo';
}

function mayDiffer(checksums: Checksums, item: Saber, file: ContentItem, inBag: BagFile): boolean {
  if (inBag.verified) return false;
  return checksums.isReliable(file) || (isReplaceable(item, file) && inBag.as_of !== item.last_update);
}
