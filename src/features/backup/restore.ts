/** Carries out the plan of a restore. Every step can be repeated, so a run that is cut is simply run again. */
import type { Galaxia } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import type { ItemLabel } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { recordAction } from '../../engine/record.js';
import { removeRecreated } from '../../engine/send/recreate.js';
import { recoveryFile } from '../../store/small-files.js';
import { createNamed } from '../directory/galaxias-mucuas.js';
import { recreateRecorded, RESTORE_JOURNAL } from '../history/recreate.js';
import { editFields } from '../items/edit.js';
import { noteRecovered } from './loss.js';
import {
  findLostAttachments,
  findLostUploads,
  type LostAttachment,
  type LostUpload,
  noteLostUploads,
} from './lost-uploads.js';
import { readBack, type SendableFile } from './restore-files.js';
import { hideIfWanted, putBack } from './restore-in-place.js';
import { PlaceMap } from './restore-places.js';
import type { RestorePlan } from './restore-plan.js';
import { type CarrierOptions, refill } from './restore-refill.js';
import type { RestoreResult, Task } from './restore-task.js';
import { type Copy, findTwins } from './restore-twins.js';

export interface Restored {
  /** The plan's tasks, as they ended. In a run that was stopped, the rest are still `planned`. */
  results: RestoreResult[];
  /** This mucua's places, for the new links. */
  places: PlaceMap;
  /** Items whose files no neighbour has sent yet. */
  notArrived: Saber[];
  /** How many items that this computer had made were there twice, and are removed. */
  twinsRemoved: number;
  /** Those that somebody has changed, or that the mucua would not delete. */
  twinsLeft: ItemLabel[];
  /** After a lost disk: the uploads to repeat. */
  lostUploads?: LostUpload[];
  lostAttachments?: LostAttachment[];
}

export interface RestoreOptions extends CarrierOptions {
  /** Gets each planned task once, as it ended. */
  onResult?(result: RestoreResult, places: PlaceMap): unknown;
  /** Called also when the run is stopped. */
  onEnd?(restored: Restored): unknown;
}

/** All that it puts back or makes again is one entry of the history. */
export async function restoreBackup(
  connection: Connection,
  plan: RestorePlan,
  options: RestoreOptions,
): Promise<Restored> {
  const run = new RestoreRun(connection, plan, options);
  try {
    await recordAction(connection, 'backup restore', (within) => run.restore(within), {
      outcomesOf: () => run.restored.results.map(({ old, failure }) => ({ subject: old?.title, failure })),
    });
  } finally {
    await options.onEnd?.(run.restored);
  }
  const { source, survey } = plan;
  if (survey.isDiskLost) {
    const { notArrived } = run.restored;
    run.restored.lostUploads = findLostUploads(
      connection,
      { ...source, listing: survey.listing },
      notArrived,
    );
    run.restored.lostAttachments = findLostAttachments(connection, source.lastRunAt, survey.listing);
    noteLostUploads(connection, run.restored.lostUploads, notArrived);
  }
  const isWhole =
    !source.request.refs && !survey.isUnsynced && run.restored.results.every(({ failure }) => !failure);
  if (isWhole && survey.isDiskLost) noteRecovered(connection, survey.installation);
  return run.restored;
}

class RestoreRun {
  readonly restored: Restored;
  /** The plan's, which this run brings up to date. */
  readonly #tasks: Task[];
  readonly #toReport: Set<Task>;
  readonly #madeNow = new Set<Task>();
  readonly #mayLackFiles = new Set<Task>();

  constructor(
    /** Outside the history's entry: `undo` must not bring carriers or twins back. */
    private readonly unrecorded: Connection,
    private readonly plan: RestorePlan,
    private readonly options: RestoreOptions,
  ) {
    this.#tasks = plan.tasks.map((task) => ({ ...task }));
    this.#toReport = new Set(this.#tasks.filter(({ result }) => result === 'planned'));
    this.restored = {
      results: this.#tasks,
      places: plan.survey.places,
      notArrived: [],
      twinsRemoved: 0,
      twinsLeft: [],
    };
  }

  async restore(connection: Connection): Promise<void> {
    try {
      await this.#restoreInPlace(connection);
      await this.#makeMissing(connection);
      await this.#removeTwins(connection);
    } finally {
      for (const task of this.#toReport) if (task.result !== 'planned') await this.#report(task);
    }
  }

  /** Hiding comes before any bytes, and refills before the files that are replaced, which must be kept first. */
  async #restoreInPlace(connection: Connection): Promise<void> {
    const edited = this.#tasks.filter((task) => task.putBack);
    const file = recoveryFile(connection.folders);
    const before = file.read()?.unfinished ?? [];
    const unfinished = new Set([
      ...before,
      ...edited.flatMap((task) => (task.putBack?.isNewer ? task.putBack.item.smid : [])),
    ]);
    if (unfinished.size > before.length) file.merge({ unfinished: [...unfinished] });
    try {
      await this.#each(connection, edited, (task) => task.putBack && hideIfWanted(connection, task.putBack));
      await this.#refill();
      await this.#each(
        connection,
        this.#tasks.filter((task) => task.putBack ?? task.refill),
        async (task) => {
          const { item = task.now, notStored = [] } = task.putBack
            ? await putBack(connection, task.putBack)
            : {};
          if (item && this.#mayLackFiles.has(task)) {
            const isOnItem = ({ hash_sum }: SendableFile): boolean =>
              item.content.some((file) => file.hash_sum === hash_sum);
            await readBack(connection, item, task.refill?.files.filter(isOnItem) ?? []);
          }
          Object.assign(task, { result: 'restored', now: item, isPublic: item?.is_public, notStored });
          await this.#report(task);
        },
      );
    } finally {
      const finished = this.#tasks.filter(
        ({ result, now }) =>
          result !== 'planned' && result !== 'failed' && now && unfinished.delete(now.smid),
      );
      if (finished.length > 0) file.merge({ unfinished: [...unfinished] });
    }
  }

  async #refill(): Promise<void> {
    const { elsewhere, hasCarriersLeft } = this.plan;
    const tasks = this.#tasks.filter((task) => task.refill && !task.failure);
    if (tasks.length + elsewhere.length === 0 && !hasCarriersLeft) return;
    const notHidden = new Set(this.#tasks.flatMap(({ failure, now }) => (failure && now ? now.smid : [])));
    const toAsk = elsewhere.filter(({ smid }) => !notHidden.has(smid));
    const { failures, notArrived } = await refill(
      this.unrecorded,
      tasks.flatMap((task) => task.refill ?? []),
      toAsk,
      this.options,
    );
    for (const task of tasks) {
      const failure = failures.get(task.refill?.item.smid ?? '');
      if (!failure) continue;
      // Its record can still go back, and may replace the very file that is lost.
      if (task.putBack?.toRemove.length) this.#mayLackFiles.add(task);
      else Object.assign(task, { result: 'failed', failure });
    }
    const replaced = new Set(
      this.#tasks.flatMap((task) => (task.putBack?.toRemove.length ? task.putBack.item.smid : [])),
    );
    this.restored.notArrived = notArrived.filter(({ smid }) => !replaced.has(smid) && !failures.has(smid));
  }

  async #makeMissing(connection: Connection): Promise<void> {
    const { galaxias, source } = this.plan;
    for (const galaxia of galaxias)
      await createGalaxia(connection, galaxia, this.restored.places.mucuaOf(galaxia));
    const places = (this.restored.places = await PlaceMap.on(connection, source.network));
    const tasks = new Map(
      this.#tasks.flatMap((task) =>
        task.recreation && !task.failure ? [[task.recreation.key, task] as const] : [],
      ),
    );
    const recreations = [...tasks.values()].flatMap(({ recreation }) => {
      if (!recreation) return [];
      const place = places.of(recreation.record);
      if (!place) throw new Failure('backup_galaxia_unknown', { galaxia: recreation.record.galaxia_smid });
      return [{ ...recreation, place }];
    });
    await recreateRecorded(connection, RESTORE_JOURNAL, recreations, {
      onResult: (made) => {
        const task = tasks.get(made.key) as Task;
        if (made.result === 'failed') Object.assign(task, { result: 'failed', failure: made.failure });
        else if (made.result === 'created') {
          this.#madeNow.add(task);
          Object.assign(task, { result: 'restored', now: made.item, notStored: made.notStored });
        } else if (task.result === 'planned') Object.assign(task, { result: 'present', now: made.item });
      },
    });
  }

  /** Then it reads back every file of what it made, or of the item that stays in its place. */
  async #removeTwins(connection: Connection): Promise<void> {
    const copies = this.#tasks.flatMap((task): Copy[] => {
      const { now, files, recreation } = task;
      const made = this.#madeNow.has(task) ? 'now' : recreation && 'before';
      return now && files ? [{ item: now, files, made }] : [];
    });
    const survivors = await findTwins(connection, copies, this.plan.source.known);
    const twins = new Set([...survivors.keys(), ...this.#tasks.flatMap(({ twin }) => twin ?? [])]);
    if (twins.size > 0)
      this.restored.twinsLeft = await removeRecreated(this.unrecorded, RESTORE_JOURNAL, twins);
    for (const { smid } of this.restored.twinsLeft) survivors.delete(smid);
    this.restored.twinsRemoved = twins.size - this.restored.twinsLeft.length;

    const toRead = this.#tasks.filter(
      (task) => this.#madeNow.has(task) || survivors.has(task.now?.smid ?? ''),
    );
    await this.#each(connection, toRead, async (task) => {
      const survivor = survivors.get(task.now?.smid ?? '');
      const mustHide = survivor?.is_public && task.hidden === 'since';
      if (survivor) {
        const now = mustHide ? (await editFields(connection, survivor, { is_public: false })).item : survivor;
        Object.assign(task, { result: 'present', now, isPublic: now.is_public });
      }
      if (task.now) await readBack(connection, task.now, task.files ?? []);
      await this.#report(task);
    });
  }

  /** A task that fails does not stop the others, and takes no later step. */
  async #each(
    connection: Connection,
    tasks: Task[],
    work: (task: Task) => Promise<void> | undefined,
  ): Promise<void> {
    await runBatch<Task, unknown>(
      connection,
      tasks.filter(({ failure }) => !failure),
      {
        step: 'editing',
        nameOf: ({ old, folder }) => old?.title ?? folder,
        work: async (task) => work(task),
        failed: (task, failure) => Object.assign(task, { result: 'failed', failure }),
      },
    );
  }

  async #report(task: Task): Promise<void> {
    if (this.#toReport.delete(task)) await this.options.onResult?.(task, this.restored.places);
  }
}

async function createGalaxia(connection: Connection, galaxia: Galaxia, mucua: string): Promise<void> {
  const { name, description, is_public } = galaxia;
  await createNamed(connection, 'galaxia', { name, description, is_public: is_public ?? undefined }, mucua);
}
