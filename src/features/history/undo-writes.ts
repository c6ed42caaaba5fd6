/** Taking back the writes of one action, the last first, and marking each in the history. */
import type { Failure } from '../../domain/failure.js';
import { isKept, subjectOf } from '../../domain/history.js';
import { labelOf } from '../../domain/import.js';
import { fileLabel, refOf, type SaberId } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { settleDoubts } from '../../engine/doubts.js';
import { type FindItem, itemFinderAfterUndo } from '../../engine/items.js';
import type { KeepOptions } from '../../engine/keep.js';
import { recreatedItems, type Recreation } from '../../engine/send/recreate.js';
import { Doubts } from '../../store/doubts.js';
import type { HistoryEntry } from '../../store/history.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import type { PastWrite } from './list.js';
import { recreateRecorded, recreationOf, RESTORE_JOURNAL, UNDO_JOURNAL } from './recreate.js';
import {
  type Reversal,
  reverseAttachment,
  reverseCaption,
  type ReverseContext,
  reverseCreation,
  reverseDetachment,
  reverseFields,
  reverseOrder,
  reverseProfile,
  reverseUnfinished,
} from './reverse.js';

export interface UndoResult extends Omit<Reversal, 'result'> {
  /** An item's title, or the name of a galaxia, mucua or mocambola. */
  subject: string;
  /** The item's, as the history has it. */
  ref?: string;
  /** `impossible`: the write has no way back. */
  result: Reversal['result'] | 'failed' | 'impossible';
  failure?: Failure;
}

export function isIncomplete({ result, lost = [] }: UndoResult): boolean {
  return !['restored', 'deleted', 'already'].includes(result) || lost.length > 0;
}

type Deleted = PastWrite & { change: { is: 'deleted' } };

export class WritesUndo {
  readonly #results = new Map<PastWrite, UndoResult>();
  readonly #context: ReverseContext;
  readonly #find: FindItem;
  #restored: Map<string, SaberId> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly entry: HistoryEntry,
    private readonly options: KeepOptions & { onResult?(result: UndoResult): unknown },
  ) {
    const { keep, ifNotKept } = options;
    const keepOptions = { keep, ifNotKept };
    this.#context = { connection, keptFolder: entry.keptFolder, keepOptions, notReverted: new Set() };
    this.#find = itemFinderAfterUndo(connection);
  }

  /** Deletions that follow each other go together, so that they share one journal and one listing. */
  async run(writes: PastWrite[]): Promise<UndoResult[]> {
    const isDeleted = (write: PastWrite): write is Deleted =>
      write.change.is === 'deleted' && write.undo !== 'impossible';
    const groups: PastWrite[][] = [];
    for (const write of writes) {
      const last = groups.at(-1);
      if (last?.[0] && isDeleted(last[0]) === isDeleted(write)) last.push(write);
      else groups.push([write]);
    }
    for (const group of groups) {
      if (group.every(isDeleted)) await this.#bringBack(group);
      else await this.#each(group, async (write) => this.#finish(write, await this.#reverse(write)));
    }
    return [...this.#results.values()];
  }

  async #each<W extends PastWrite>(writes: W[], work: (write: W) => Promise<unknown>): Promise<void> {
    await runBatch<W, unknown>(this.connection, writes, {
      step: 'undoing',
      nameOf: ({ change }) => subjectOf(change),
      work: async (write) => {
        if ('item' in write.change) await settleDoubts(this.connection, write.change.item);
        await work(write);
      },
      failed: (write, failure) => this.#fail(write, failure),
    });
  }

  async #bringBack(writes: Deleted[]): Promise<void> {
    const due = new Map<string, { write: Deleted; recreation: Recreation }>();
    await this.#each(writes, async (write) => {
      const { number, change, result } = write;
      if (await this.#find(change.item, result === 'done')) return this.#finish(write, { result: 'already' });
      // A backup's copy may be older than what was kept, so this can still be undone once that copy is deleted.
      if (await this.#isRestored(change.item)) return this.#finish(write, { result: 'left' });
      // The key is the same each time that this deletion is undone, so that it makes one item.
      const key = `${this.entry.id}:${number}`;
      return due.set(key, { write, recreation: await recreationOf(this.#context, change, key) });
    });
    if (due.size === 0) return;
    const records = Array.from(due.values(), ({ recreation }) => recreation);
    await recreateRecorded(this.connection, UNDO_JOURNAL, records, {
      onResult: (made) => {
        const write = due.get(made.key)?.write as Deleted;
        if (made.result === 'failed') return this.#fail(write, made.failure);
        const lost = [
          ...write.change.files.filter((file) => !isKept(file)).map(fileLabel),
          ...made.notStored,
        ];
        return this.#finish(write, { result: 'restored', recreated: made.item, lost });
      },
    });
  }

  async #isRestored({ smid }: SaberId): Promise<boolean> {
    const label = (this.#restored ??= recreatedItems(this.connection, RESTORE_JOURNAL)).get(smid);
    return Boolean(label && (await this.#find(label)));
  }

  async #reverse({ change, result, undo }: PastWrite): Promise<Reversal | undefined> {
    const context = this.#context;
    if (undo === 'impossible') return undefined;
    if ('profile' in change) return reverseProfile(context, change);
    if (change.is === 'creating') return reverseUnfinished(context, change);
    if (!('item' in change) || change.is === 'deleted') return undefined;
    const item = await this.#find(change.item);
    if (!item) return { result: change.is === 'created' ? 'already' : 'left' };
    // The file may have been taken out just so that the item could be shown.
    if ('wasPublic' in change && change.wasPublic === false && item.is_public) return { result: 'left' };
    switch (change.is) {
      case 'fields':
        return reverseFields(context, item, change, result === 'done');
      case 'caption':
        return reverseCaption(context, item, change);
      case 'order':
        return reverseOrder(context, item, change);
      case 'attached':
        return reverseAttachment(context, item, change);
      case 'detached':
        return reverseDetachment(context, item, change);
      case 'created':
        return reverseCreation(context, item, change);
    }
  }

  /** A write that may still land gets no mark, so that the next undo looks at it again. */
  #finish(write: PastWrite, reversal: Reversal | undefined): unknown {
    if (!reversal) return this.#report(write, { result: 'impossible' });
    const { number, change } = write;
    const { recreated } = reversal;
    const doubts = 'item' in change ? new Doubts(this.connection.folders).about(change.item) : [];
    const mayBeDetached = change.is === 'detached' && doubts.some(({ does }) => does === 'detach');
    const mayLand = mayBeDetached || (write.result === 'unknown' && doubts.length > 0);
    const result = mayLand && reversal.result === 'already' ? 'unknown' : reversal.result;
    const moved = recreated && 'item' in change && { was: change.item.smid, now: labelOf(recreated) };
    // Without the mark, a later undo only looks again.
    if (result !== 'unknown' && !mayBeDetached)
      ignoreDiskErrors(() =>
        this.entry.mark({ number, result: result === 'left' ? 'left' : 'restored', ...moved }),
      );
    return this.#report(write, { ...reversal, result });
  }

  #fail(write: PastWrite, failure: Failure): unknown {
    this.connection.action?.note({ subject: subjectOf(write.change), failure });
    return this.#report(write, { result: 'failed', failure });
  }

  /** An item that is filled again after a late write is reported again only if that changed how it ended. */
  #report(write: PastWrite, ending: Omit<UndoResult, 'subject' | 'ref'>): unknown {
    const { change } = write;
    const ref = 'item' in change ? refOf(change.item) : undefined;
    const result = { subject: subjectOf(change), ref, ...ending };
    const isNews = this.#results.get(write)?.result !== result.result;
    this.#results.set(write, result);
    if (ref && isIncomplete(result)) this.#context.notReverted.add(ref);
    return isNews ? this.options.onResult?.(result) : undefined;
  }
}
