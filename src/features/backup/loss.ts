/** Telling a lost disk from deletions. `backup create` and `backup restore` judge it the same way. */
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import type { Connection } from '../../engine/connection.js';
import { itemsBroughtBack } from '../../engine/items.js';
import { recreatedItems } from '../../engine/send/recreate.js';
import { recoveryFile } from '../../store/small-files.js';
import { RESTORE_JOURNAL } from '../history/recreate.js';
import type { Bag } from './bag.js';
import { bagIdOf } from './bag-format.js';
import type { Installation } from './bag-network.js';
import { deletedHere } from './deleted-here.js';
import type { Listing } from './listing.js';
import { findLostUploads } from './lost-uploads.js';

export const FEW_ITEMS = 10;

/** All of them, or most of them and more than a few. */
export function looksWiped(lost: number, total: number): boolean {
  return lost > 0 && (lost === total || (lost > FEW_ITEMS && lost > total / 2));
}

export function isReinstalled(before: Installation | undefined, now: Installation): boolean {
  const differs = (part: keyof Installation): boolean =>
    Boolean(before?.[part] && now[part] && before[part] !== now[part]);
  return differs('mucua') || differs('created') || differs('key');
}

/** Baobáxia was installed again since the bag last saw it, and this computer has not finished a restore since. */
export function awaitsRecovery(
  { folders }: Connection,
  before: Installation | undefined,
  now: Installation,
): boolean {
  return isReinstalled(before, now) && recoveryFile(folders).read()?.recovered !== digestOf(now);
}

export function noteRecovered({ folders }: Connection, installation: Installation): void {
  recoveryFile(folders).merge({ recovered: digestOf(installation) });
}

function digestOf({ mucua, created, key }: Installation): string {
  return shortDigest(JSON.stringify([mucua, created, key]));
}

interface Findings {
  bag: Bag;
  listing: Listing;
  /** The folders of the items that the mucua does not have. */
  lost: string[];
  /** How many records seem to have lost a hiding or an edit. */
  setBack: number;
  isNewDisk: boolean;
}

/** Why a backup must wait for a restore. It would mark the missing items as deleted, and take old records for edits. */
export function dangerOf(connection: Connection, findings: Findings): Failure | undefined {
  const { bag, lost, setBack, isNewDisk } = findings;
  const newlyLost = lost.filter((folder) => !bag.itemAt(folder)?.lostAt);
  const isWiped = looksWiped(newlyLost.length, bag.folders.size - lost.length + newlyLost.length);
  if (!isWiped && !isNewDisk) return undefined;
  const missing = countNotBack(connection, findings, newlyLost);
  if (isWiped && missing > 0) return new Failure('backup_looks_wiped', { lost: missing, path: bag.root });
  return isNewDisk && (missing + setBack > 0 || hasLostOwnWork(connection, findings))
    ? new Failure('backup_new_disk', { path: bag.root })
    : undefined;
}

/** An upload or a deletion from this computer, which the bag never saw. Only a restore mends those. */
function hasLostOwnWork(connection: Connection, findings: Findings): boolean {
  const isBack = (smid: string): boolean => findings.listing.ids.has(bagIdOf({ smid }));
  return [...deletedHere(connection)].some(isBack) || findLostUploads(connection, findings).length > 0;
}

/** A restored item has another smid. Only the computer that restored it knows which; others go by its fields. */
function countNotBack(connection: Connection, { bag, listing }: Findings, folders: string[]): number {
  const keyOf = (item: Saber): string => fieldsDigest(item, '');
  const [recreated, moves] = [recreatedItems(connection, RESTORE_JOURNAL), itemsBroughtBack(connection)];
  const madeHere = new Set([...recreated.values(), ...moves.values()].map(({ smid }) => smid));
  const newcomers = new Map<string, number[]>();
  for (const item of listing.items) {
    const folder = bag.folders.get(bagIdOf(item));
    if ((!folder || bag.itemAt(folder)?.lostAt) && !madeHere.has(item.smid))
      newcomers.set(keyOf(item), [...(newcomers.get(keyOf(item)) ?? []), item.content.length]);
  }
  return folders.filter((folder) => {
    const { item, files = [] } = bag.itemAt(folder) ?? {};
    if (!item) return true;
    const made = recreated.get(item.smid);
    const successor = made?.isComplete ? made : moves.get(item.smid);
    if (successor && listing.ids.has(bagIdOf(successor))) return false;
    const fileCounts = newcomers.get(keyOf(item)) ?? [];
    const index = fileCounts.findIndex((count) => count >= files.length);
    return index < 0 || fileCounts.splice(index, 1).length === 0;
  }).length;
}

/** Without the visibility: an item that was hidden since must not get a public duplicate. */
export function fieldsDigest(item: Saber, galaxia: string): string {
  const { type, title, description, tags, contributor, author, date, rights } = item;
  const fields = [galaxia, type, title, description, tags, contributor, author, date, rights];
  return shortDigest(JSON.stringify(fields).normalize('NFC'));
}
