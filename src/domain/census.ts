import type { FileCopies } from './copies.js';
import type { Saber } from './saber.js';

/** One file of an item, with its holders by name. */
export interface FileCount extends Pick<FileCopies, 'file' | 'kept' | 'hash_sum'> {
  /** The trusted ones. `null` for a text kept in git, and when the mucua did not say. */
  copies: number | null;
  here: boolean;
  holders: string[];
  untrusted: string[];
  /** Another mucua is known to have it, and is trusted. */
  isElsewhere: boolean;
}

/** How many files have each number of trusted copies. */
export interface CensusSummary {
  files: number;
  none: number;
  one: number;
  two: number;
  more: number;
  inGit: number;
  unknown: number;
  /** Who holds the files of which there is one copy, the largest holder first. */
  singleHolders: { name: string; here: boolean; count: number }[];
}

export interface Rarity {
  fewerThan?: number;
  onlyHere?: boolean;
}

/** Without `listed`, as when `whereis` failed, every file is unknown. */
export function countCopies(item: Saber, listed?: FileCopies[]): FileCount[] {
  const files =
    listed ??
    item.content.map(({ name, hash_sum }): FileCopies => ({
      file: name,
      hash_sum,
      kept: 'unknown',
      copies: [],
      untrusted: [],
    }));
  const isAway = ({ copies }: FileCopies): boolean => copies.some(({ here }) => !here);
  return files.map((entry) => {
    const { file, hash_sum, kept, copies, untrusted } = entry;
    const isHere = {
      annex: [...copies, ...untrusted].some(({ here }) => here),
      git: true,
      unknown: item.is_local,
    };
    return {
      file,
      hash_sum,
      kept,
      copies: kept === 'annex' ? copies.length : null,
      here: isHere[kept],
      holders: copies.map(({ description, uuid }) => description || uuid),
      untrusted: untrusted.map(({ description, uuid }) => description || uuid),
      // Whoever holds another of the item's files has its record, and so its text.
      isElsewhere: kept === 'git' ? !item.is_local || files.some(isAway) : isAway(entry),
    };
  });
}

/** What is unknown is never taken for safe. A text in git needs no pedido, so only `onlyHere` can list it. */
export function isRare(file: FileCount, { fewerThan, onlyHere }: Rarity): boolean {
  if (onlyHere && (!file.here || file.isElsewhere)) return false;
  return fewerThan === undefined || (file.kept !== 'git' && (file.copies ?? -1) < fewerThan);
}

/** The files to ask for, so that this mucua adds to the copies of the rare ones. */
export function wantedFiles(item: Saber, files: FileCount[], fewerThan: number, force = false): FileCount[] {
  // When the record says that something is absent and no other file is, it must be a text.
  const lacksText = !item.is_local && files.every(({ here }) => here);
  return files.filter((file) =>
    file.kept === 'git' ? lacksText : (force || !file.here) && isRare(file, { fewerThan }),
  );
}

export function emptySummary(): CensusSummary {
  return { files: 0, none: 0, one: 0, two: 0, more: 0, inGit: 0, unknown: 0, singleHolders: [] };
}

export function addToSummary(
  summary: CensusSummary,
  { kept, copies, holders, isElsewhere }: FileCount,
): void {
  summary.files++;
  if (copies === null) summary[kept === 'git' ? 'inGit' : 'unknown']++;
  else summary[(['none', 'one', 'two'] as const)[copies] ?? 'more']++;
  if (copies !== 1) return;
  const [name = ''] = holders;
  const holder = summary.singleHolders.find((each) => each.name === name && each.here !== isElsewhere);
  if (holder) holder.count++;
  else summary.singleHolders.push({ name, here: !isElsewhere, count: 1 });
  summary.singleHolders.sort((first, second) => second.count - first.count);
}
