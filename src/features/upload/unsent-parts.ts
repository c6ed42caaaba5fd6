/** Keeps on this computer what an upload does not send: sidecars, what cleaning took out, and clues to who is in a file. */
import { resolve } from 'node:path';
import type { TakenOut } from '../../engine/gate/contents.js';
import type { JournalWriter } from '../../engine/send/journalled.js';
import { inspect } from '../../files/walk.js';
import { addClues, type Clue } from '../../store/clues.js';
import { pathKey, type SentBefore } from '../../store/journal-sent.js';
import { keptSidecars, TakenOutLog } from '../../store/taken-out.js';
import type { Entry } from './entry.js';

export class UnsentParts {
  #log: TakenOutLog | undefined;
  #isKept: ReturnType<typeof keptSidecars> | undefined;

  constructor(private readonly writer: JournalWriter) {}

  /** Before the file goes or is skipped: once its copy is there, somebody may erase the disk. */
  keep({ path, becomes, lost, sidecars = [] }: Entry, takenOut: TakenOut | undefined): void {
    if (lost || (!takenOut && sidecars.length === 0)) return;
    this.#opened().keep({ path, cleaned: becomes?.verdict.cleaned ?? [], ...takenOut }, sidecars);
  }

  /** For an entry that is not sent. Its sidecars may say what those of the file on the mucua did not. */
  keepNewSidecars({ path, item, sidecars: all = [] }: Entry): void {
    if (all.length === 0) return;
    const isKept = (this.#isKept ??= keptSidecars(this.writer.connection.folders));
    // One that cannot be read stops nothing, and `imports verify` names it.
    const sidecars = all.filter(({ location }) => inspect({ path: '', location }).is === 'file');
    if (sidecars.every(isKept)) return;
    const log = this.#opened();
    log.keep({ path, cleaned: [], ...log.records.get(path), smid: item?.smid }, sidecars);
  }

  /** A duplicate's path, or a cell that became no field, may be all that names somebody who is later withdrawn. */
  keepClues(entries: Entry[], sentBefore: SentBefore, cwd: string): void {
    const clues = entries.flatMap(({ item, result, origin, path, row }): Clue[] => {
      const own = result === 'skipped' && origin?.location ? resolve(cwd, path) : undefined;
      const other = own && sentBefore.find([pathKey(own)]).length === 0 ? own : undefined;
      const cells = [...(row?.unread ?? []), ...(other ? Object.values(row?.cells ?? {}) : [])];
      return item && (other || cells.length > 0)
        ? [{ smid: item.smid, path: other, row: cells.join('; ') }]
        : [];
    });
    addClues(this.writer.connection.folders, clues);
  }

  #opened(): TakenOutLog {
    const { connection, journal } = this.writer;
    // The record is found through its import, even one that sends nothing.
    if (!journal.exists) journal.flush();
    return (this.#log ??= new TakenOutLog(connection.folders, journal.id));
  }
}
