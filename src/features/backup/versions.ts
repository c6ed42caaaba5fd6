/** The versions of one item in a bag. */
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../domain/json.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { compareVersions, isOlder } from '../../domain/versions.js';
import { type BagFile, type BagItem, findSameFile, type Version } from './bag-format.js';

/** Oldest first. */
export function versionsOf(bagItem: BagItem): Version[] {
  return [...bagItem.earlier, bagItem];
}

/** What the last run before `time` held. `undefined` for an item that is newer. */
export function versionAt(bagItem: BagItem, time: string): Version | undefined {
  return versionsOf(bagItem).findLast(({ seenAt }) => seenAt <= time);
}

/** The last to be edited, which is not the last to be seen if a sync brought an old record back. */
export function newestVersion(bagItem: BagItem): Version {
  return versionsOf(bagItem).reduce((newest, each) => (isOlder(each.item, newest.item) ? newest : each));
}

/** Whether the bag has edits that this record of the mucua lacks. */
export function isBehind(item: Saber, bagItem: BagItem): boolean {
  const newest = newestVersion(bagItem).item;
  return isOlder(item, newest) && compareVersions(item, newest).length > 0;
}

/** An old record may look new: a mucua moves `last_update` when it makes a thumbnail. */
export function repeatsEarlier(item: Saber, bagItem: BagItem): boolean {
  const isAs = (version: Version): boolean => compareVersions(item, version.item).length === 0;
  return !isAs(newestVersion(bagItem)) && bagItem.earlier.some(isAs);
}

/** The history of an item once `seen` has joined it. What only the mucua moves, such as `is_local`, makes no version. */
export function withNewVersion(
  before: BagItem | undefined,
  seen: Version,
): Pick<BagItem, 'seenAt' | 'earlier'> {
  if (!before) return { seenAt: seen.seenAt, earlier: [] };
  const edited = ({ raw: { last_update, is_local, content, ...fields } }: Saber): JsonObject => fields;
  const isSame =
    !before.lostAt &&
    compareVersions(before.item, seen.item).length === 0 &&
    isDeepStrictEqual(edited(before.item), edited(seen.item)) &&
    before.files.every(({ sha256 }) => seen.files.some((file) => file.sha256 === sha256));
  return isSame ? before : { seenAt: seen.seenAt, earlier: versionsOf(before) };
}

/** A file of a version, with its bytes in the bag. */
export type VersionFile = BagFile & Pick<ContentItem, 'caption'>;

/** In the version's order, without those that the bag never had. */
export function filesOf({ files, former }: BagItem, version: Version): VersionFile[] {
  const held = [...files, ...former];
  return version.item.content.flatMap((file) => {
    // Without a checksum, only the digest tells one version of a file from another.
    const sha256 = findSameFile(version.files, file)?.sha256;
    const inBag = findSameFile(sha256 ? held.filter((each) => each.sha256 === sha256) : held, file);
    return inBag ? [{ ...inBag, caption: file.caption }] : [];
  });
}
