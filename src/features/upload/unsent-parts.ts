/** Keeps on this computer what an upload does not send: sidecars, and what cleaning took out. */
import type { TakenOut } from '../../engine/gate/contents.js';
import type { JournalWriter } from '../../engine/send/journalled.js';
import { inspect } from '../../files/walk.js';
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

  #opened(): TakenOutLog {
    const { connection, journal } = this.writer;
    // The record is found through its import, even one that sends nothing.
    if (!journal.exists) journal.flush();
    return (this.#log ??= new TakenOutLog(connection.folders, journal.id));
  }
}
