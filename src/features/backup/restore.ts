import type { Galaxia } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import { type Connection, forTransfer } from '../../engine/connection.js';
import { recordAction } from '../../engine/record.js';
import type { Recreated } from '../../engine/send/recreate.js';
import { createNamed } from '../directory/galaxias-mucuas.js';
import { recreateRecorded, RESTORE_JOURNAL } from '../history/recreate.js';
import { PlaceMap } from './restore-places.js';
import { linkLabelOf, type RestorePlan, type RestoreResult } from './restore-plan.js';
import { type CarrierOptions, refill } from './restore-refill.js';

export interface Restored {
  /** The plan's, as they ended. In a run that was stopped, the rest are still `planned`. */
  results: RestoreResult[];
  /** This mucua's places, for the new links. */
  places: PlaceMap;
}

export interface RestoreOptions extends CarrierOptions {
  onResult?(result: RestoreResult, places: PlaceMap): unknown;
  /** Called also when the run is stopped. */
  onEnd?(restored: Restored): unknown;
}

/** Creates the galaxias and then the items of a plan, as one entry of the history. It changes no record that exists. */
export async function restoreBackup(
  given: Connection,
  plan: RestorePlan,
  { onResult, onEnd, ...carriers }: RestoreOptions,
): Promise<Restored> {
  const planned = new Map(Array.from(plan.recreations, ([result, { key }]) => [key, result]));
  const ended = new Map<RestoreResult, RestoreResult>();
  let { places } = plan;
  const restored = (): Restored => ({ results: plan.results.map((each) => ended.get(each) ?? each), places });

  function take(recreated: Recreated): RestoreResult {
    const before = planned.get(recreated.key) as RestoreResult;
    const after: RestoreResult =
      recreated.result === 'failed'
        ? { ...before, result: 'failed', failure: recreated.failure }
        : {
            ...before,
            result: recreated.result === 'created' ? 'restored' : 'present',
            now: linkLabelOf(recreated.item),
            notStored: recreated.notStored,
          };
    ended.set(before, after);
    return after;
  }

  async function restore(connection: Connection): Promise<RestoreResult[]> {
    for (const galaxia of plan.galaxias) await createGalaxia(connection, galaxia, places.mucuaOf(galaxia));
    places = await PlaceMap.on(connection, plan.network);
    const recreations = Array.from(plan.recreations.values(), (recreation) => {
      const place = places.of(recreation.record);
      if (!place) throw new Failure('backup_galaxia_unknown', { galaxia: recreation.record.galaxia_smid });
      return { ...recreation, place };
    });
    const results = await recreateRecorded(connection, RESTORE_JOURNAL, recreations, {
      onResult: (recreated) => {
        const result = take(recreated);
        return planned.get(recreated.key)?.result === 'planned' && onResult?.(result, places);
      },
    });
    return results.map(take);
  }

  async function refillAll(connection: Connection): Promise<void> {
    const { refills, hasCarriersLeft } = plan;
    if (refills.size === 0 && !hasCarriersLeft) return;
    const failures = await refill(connection, [...refills.values()], carriers);
    for (const [before, { item }] of refills) {
      const failure = failures.get(item.smid);
      const after: RestoreResult = { ...before, result: failure ? 'failed' : 'restored', failure };
      ended.set(before, after);
      await onResult?.(after, places);
    }
  }

  const member = forTransfer(given, { asMember: true });
  try {
    // First, so that the history's last entry is the one that `undo` can take back.
    await refillAll(member);
    await recordAction(member, 'backup restore', restore, {
      outcomesOf: (results) => results.map(({ old, failure }) => ({ subject: old?.title, failure })),
    });
  } finally {
    await onEnd?.(restored());
  }
  return restored();
}

async function createGalaxia(connection: Connection, galaxia: Galaxia, mucua: string): Promise<void> {
  const { name, description, is_public } = galaxia;
  await createNamed(connection, 'galaxia', { name, description, is_public: is_public ?? undefined }, mucua);
}
