/** What the plan of a restore is made from. */
import type { Saber } from '../../domain/saber.js';
import { foldersOfOthers } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import { itemsBroughtBack } from '../../engine/items.js';
import { recreatedItems } from '../../engine/send/recreate.js';
import { recoveryFile } from '../../store/small-files.js';
import { RESTORE_JOURNAL } from '../history/recreate.js';
import { bagIdOf } from './bag-format.js';
import type { Source } from './restore-choose.js';
import { LaterEdits } from './restore-later-edits.js';
import { OtherBags } from './restore-other-bags.js';
import type { Survey } from './restore-rejoin.js';
import { DuplicateFinder } from './restore-twins.js';
import { Visibility } from './restore-visibility.js';

/** What the mucua has, and what this computer remembers. */
export interface Context {
  connection: Connection;
  source: Source;
  survey: Survey;
  /** By smid: the items that the restore may be about. */
  onMucua: Map<string, Saber>;
  duplicates: DuplicateFinder;
  /** What earlier restores made, by the smid in the bag. */
  recreated: ReturnType<typeof recreatedItems>;
  moves: ReturnType<typeof itemsBroughtBack>;
  visibility: Visibility;
  unfinished: Set<string>;
  laterEdits: LaterEdits;
  otherBags: OtherBags;
  /** The smids of the items on the mucua that already have a task. */
  claimed: Set<string>;
}

export async function readContext(
  connection: Connection,
  source: Source,
  survey: Survey,
  carriers: Set<string>,
): Promise<Context> {
  const recreated = recreatedItems(connection, RESTORE_JOURNAL);
  const moves = itemsBroughtBack(connection);
  const madeHere = new Set([...recreated.values(), ...moves.values()].map(({ smid }) => smid));
  const onMucua = new Map<string, Saber>();
  const duplicates = new DuplicateFinder(connection);
  for (const item of survey.listing.items) {
    onMucua.set(item.smid, item);
    const isStranger = !source.known.has(bagIdOf(item)) || source.onceLost.has(bagIdOf(item));
    if (isStranger && !madeHere.has(item.smid) && !carriers.has(item.smid)) duplicates.add(item);
  }
  const hasLivingCopies = [...recreated.values()].some(({ smid }) => onMucua.has(smid));
  const deletedAgain = [...recreated].flatMap(([key, { isComplete }]) =>
    isComplete && hasLivingCopies ? key : [],
  );
  const others = await foldersOfOthers(connection);
  const laterEdits = new LaterEdits(connection, [connection.folders, ...others], source.request.asOf);
  const visibility = new Visibility(connection, source, survey, new Set(deletedAgain), others, laterEdits);
  const unfinished = new Set(recoveryFile(connection.folders).read()?.unfinished);
  return {
    connection,
    source,
    survey,
    onMucua,
    duplicates,
    recreated,
    moves,
    visibility,
    unfinished,
    laterEdits,
    otherBags: new OtherBags(connection),
    claimed: new Set(),
  };
}

/** Every smid that an undo or a restore of this computer has given an item since. */
export function laterSmids(context: Context, smid: string): string[] {
  const next = [context.moves.get(smid), context.recreated.get(smid)].flatMap((label) => label?.smid ?? []);
  return next.flatMap((each) => [each, ...laterSmids(context, each)]);
}
