/** Recording in the history. An action is one command, or one task on a screen, with any number of writes. */
import { type Failure, toFailure } from '../domain/failure.js';
import { type Change, needsRecord, type StoredFailure } from '../domain/history.js';
import { type ActionHeader, HistoryEntry, type HistoryLine } from '../store/history.js';
import { ignoreDiskErrors } from '../store/json-file.js';

export interface Outcome {
  /** A galaxia's name, an item's title. */
  subject?: string;
  failure?: Failure;
}

export interface ActionOptions<T> {
  /** How each part went, for work that returns its failures instead of throwing them. */
  outcomesOf?(result: T): Outcome[];
  undoes?: string;
}

/** The part of a `Connection` that recording needs. */
export interface Recorded {
  folders: { state: string; cache: string };
  events: { emit(name: 'unrecorded', failure: Failure): unknown };
  action?: Action;
  /** Its writes are already recorded: as one larger write, as a run, or in an import's journal. */
  skipsHistory?: boolean;
}

/** Makes one entry of all the writes of `work`, and none if there are none. Inside another action, it joins that one. */
export function recordAction<C extends Recorded, T>(
  connection: C,
  command: string,
  work: (connection: C) => Promise<T>,
  options: ActionOptions<T> = {},
): Promise<T> {
  return inAction(connection, { command, isRun: false }, work, options);
}

/** For a sync or the processing of pedidos. It leaves an entry even when it fails before any write. */
export function recordRun<C extends Recorded, T>(
  connection: C,
  command: string,
  work: (connection: C) => Promise<T>,
  outcomesOf?: ActionOptions<T>['outcomesOf'],
): Promise<T> {
  return inAction(withoutHistory(connection), { command, isRun: true }, work, { outcomesOf });
}

/** For work that has a journal of its own, as an import does. */
export function withoutHistory<C extends Recorded>(connection: C): C {
  return { ...connection, skipsHistory: true };
}

/** For a write that such work makes unasked, and that `undo` must be able to take back by itself. */
export function withOwnEntry<C extends Recorded>(connection: C): C {
  return { ...connection, skipsHistory: false, action: undefined };
}

/** The entry of one write. */
export interface WriteRecord {
  /** Call it just before sending. It returns once the change is on the disk. */
  announce(change: Change): void;
  /** Corrects the last announcement with what the mucua stored. */
  amend(change: Change): void;
  /** For the bytes that the write will remove. It may not exist yet. */
  keptFolder: string | undefined;
}

/** Records `work` as one write, however many calls it takes. `command` names it when it is an action by itself. */
export function recordWrite<C extends Recorded, T>(
  connection: C,
  command: string,
  work: (connection: C, record: WriteRecord) => Promise<T>,
): Promise<T> {
  const { action, skipsHistory } = connection;
  if (skipsHistory) return work(connection, { announce() {}, amend() {}, keptFolder: undefined });
  if (!action) return recordAction(connection, command, (within) => recordWrite(within, command, work));
  return action.write((record) => work(withoutHistory(connection), record));
}

async function inAction<C extends Recorded, T>(
  connection: C,
  { command, isRun }: { command: string; isRun: boolean },
  work: (connection: C) => Promise<T>,
  { outcomesOf, undoes }: ActionOptions<T>,
): Promise<T> {
  const action = connection.action ?? new Action(connection, { command, undoes }, isRun);
  if (isRun) action.begin();
  try {
    const result = await work({ ...connection, action });
    for (const outcome of outcomesOf?.(result) ?? []) action.note(outcome);
    return result;
  } catch (error) {
    // An outer action records the error when it gets it. A run's error may never reach it, so it is recorded here.
    if (isRun || !connection.action) action.note({ failure: toFailure(error) });
    throw error;
  } finally {
    if (!connection.action) action.end();
  }
}

export class Action {
  readonly #entry: HistoryEntry;
  readonly #recordedFailures = new WeakSet<Failure>();
  /** Lines that wait for the first write, so that an action with nothing to do leaves no entry. */
  #waitingLines: HistoryLine[] = [];
  #writes = 0;
  #hasFailed = false;
  #hasWarned = false;

  constructor(
    private readonly connection: Recorded,
    private readonly header: ActionHeader,
    private readonly isRun: boolean,
  ) {
    this.#entry = HistoryEntry.fresh(connection.folders, isRun);
  }

  /** `undefined` while there is no entry. */
  get id(): string | undefined {
    return this.#entry.exists ? this.#entry.id : undefined;
  }

  begin(): void {
    this.#save([]);
  }

  async write<T>(work: (record: WriteRecord) => Promise<T>): Promise<T> {
    const announced: { number: number; change: Change }[] = [];
    let failure: Failure | undefined;
    const announce = (change: Change): void => {
      // A write that is sent again is still one write.
      if (JSON.stringify(change) === JSON.stringify(announced.at(-1)?.change)) return;
      const write = { number: ++this.#writes, change };
      if (this.#save([{ is: 'write', ...write }], needsRecord(change))) announced.push(write);
    };
    const amend = (change: Change): void => {
      const last = announced.at(-1);
      if (last && JSON.stringify(change) !== JSON.stringify(last.change))
        this.#add({ is: 'write', number: last.number, change });
    };
    try {
      return await work({ announce, amend, keptFolder: this.#entry.keptFolder });
    } catch (error) {
      throw (failure = toFailure(error));
    } finally {
      for (const { number, change } of announced)
        this.#add({
          is: 'result',
          number,
          failure: failure && this.#recordFailure(failure, 'isSecret' in change),
        });
    }
  }

  note({ subject, failure }: Outcome): void {
    if (failure ? !this.#recordedFailures.has(failure) : this.isRun)
      this.#add({ is: 'outcome', subject, failure: failure && this.#recordFailure(failure) });
  }

  end(): void {
    if (!this.#entry.exists) return;
    this.#add({ is: 'ended' });
    if (this.isRun && !this.#hasFailed) ignoreDiskErrors(() => this.#entry.fileAsGoodRun());
    // Listing also removes the expired entries.
    ignoreDiskErrors(() => HistoryEntry.all(this.connection.folders));
  }

  #recordFailure(failure: Failure, isSecret = false): StoredFailure {
    this.#recordedFailures.add(failure);
    this.#hasFailed = true;
    return { kind: failure.kind, facts: { ...failure.facts, ...(isSecret && { detail: '…' }) } };
  }

  /** These lines only say how a write ended, so a disk error is ignored. */
  #add(line: HistoryLine): void {
    if (this.#entry.exists) ignoreDiskErrors(() => this.#entry.append(this.header, [line], false));
    else this.#waitingLines.push(line);
  }

  #save(lines: HistoryLine[], isNeeded = false): boolean {
    try {
      this.#entry.append(this.header, [...this.#waitingLines, ...lines], true);
      this.#waitingLines = [];
      return true;
    } catch (error) {
      const failure = toFailure(error);
      if (isNeeded || failure.kind !== 'local_fault') throw failure;
      if (!this.#hasWarned) this.connection.events.emit('unrecorded', failure);
      this.#hasWarned = true;
      return false;
    }
  }
}
