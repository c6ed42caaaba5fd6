import { type Failure, type Outage, toFailure } from '../../domain/failure.js';
import { type Pace, type Progress, RateMeter, type WorkEvent } from '../../domain/progress.js';
import { type Connection, forTransfer, withListener } from '../../engine/connection.js';
import type { Entry } from '../../features/upload/entry.js';
import type { ImportPlan } from '../../features/upload/plan.js';
import type { Words } from '../../present/i18n.js';
import { Watched } from './watched.js';

/** How a job ended, in whichever language is chosen by the time it is read. */
export interface JobReport {
  isClean: boolean;
  /** The work went well, but what it found is no good news. */
  isWorrying?: boolean;
  /** What ended it early, though there is still something to report. */
  stoppedBy?: Failure;
  /** Its entry in the history, when Ctrl+Z can take it back. */
  undoId?: string;
  summary(words: Words): string;
  details?(words: Words): string[];
}

export interface JobRequest {
  kind: 'upload' | 'download' | 'sync' | 'pedidos' | 'catalog' | 'change' | 'census';
  title: string;
  /** Names the stored record of the same work, once there is one, so that it is not listed twice. */
  subject?(): string | undefined;
  /** An upload's files. The job fills it in, by path, and its ticks redraw the table. */
  table?: { plan?: ImportPlan; ended: Map<string, Entry> };
  /** `connection` waits out outages, keeps the login fresh, stops on cancel, and reports to the job. */
  run(connection: Connection): Promise<JobReport>;
}

export interface Job extends JobRequest {
  id: number;
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
  startedAt: number;
  /** Seconds at work, as of the last change. */
  elapsed: number;
  /** The latest word of its work. */
  event?: WorkEvent;
  isWaitingForLink?: boolean;
  pace?: Pace;
  result?: JobReport;
  failure?: Failure;
}

export function progressMs(isSlow: boolean): number {
  return isSlow ? 1000 : 200;
}

/** Its progress while it moves bytes. */
export function transferOf({ event, isWaitingForLink }: Job): Progress | undefined {
  return event?.is === 'progress' && event.bytes !== undefined && !isWaitingForLink ? event : undefined;
}

export function isActive({ state }: Job): boolean {
  return state === 'waiting' || state === 'running';
}

/** Long work lives here, outside React, so that it goes on when its screen is left. Jobs of a kind take turns. */
export class Jobs {
  /** Newest first. */
  readonly all = new Watched<Job[]>([]);
  readonly #stoppers = new Map<number, AbortController>();
  readonly #turns = new Map<Job['kind'], Promise<void>>();
  #started = 0;

  constructor(
    private readonly connection: Connection,
    private readonly isSlow: boolean,
    private readonly onEnd: (job: Job) => void,
  ) {}

  start({ kind, title, subject, table, run }: JobRequest): number {
    const id = ++this.#started;
    const job: Job = {
      kind,
      title,
      subject,
      table,
      run,
      id,
      state: 'waiting',
      startedAt: Date.now(),
      elapsed: 0,
    };
    const stopper = new AbortController();
    this.#stoppers.set(job.id, stopper);
    this.all.set([job, ...this.all.get()]);
    const turn = this.#turns.get(kind) ?? Promise.resolve();
    this.#turns.set(
      kind,
      turn.then(() => (stopper.signal.aborted ? undefined : this.#run(job, stopper.signal))),
    );
    return job.id;
  }

  cancel(id: number): void {
    this.#stoppers.get(id)?.abort();
    if (this.all.get().some((job) => job.id === id && job.state === 'waiting'))
      this.#change(id, { state: 'cancelled' });
  }

  /** Runs it again in its own place. Uploads and downloads carry on from where they stopped. */
  retry(job: Job): number {
    this.all.set(this.all.get().filter(({ id }) => id !== job.id));
    return this.start(job);
  }

  /** Resolves once each has stopped cleanly. */
  async stopAll(): Promise<void> {
    for (const stopper of this.#stoppers.values()) stopper.abort();
    await Promise.all(this.#turns.values());
  }

  async #run({ id, run }: Job, signal: AbortSignal): Promise<void> {
    const meter = new RateMeter();
    const started = performance.now();
    let event: WorkEvent | undefined;
    let isWaitingForLink = false;
    const measured = (): Partial<Job> => ({
      event,
      isWaitingForLink,
      pace: meter.pace(),
      elapsed: (performance.now() - started) / 1000,
    });
    const onEvent = (latest: WorkEvent): void => {
      [event, isWaitingForLink] = [latest, false];
      if (latest.is === 'progress') meter.record(latest);
    };
    const { events } = this.connection;
    const onReached = (): void => void (isWaitingForLink = false);
    const onOutage = (outage: Outage): void => {
      isWaitingForLink = true;
      events.emit('outage', outage);
    };
    events.on('reached', onReached);
    const ticker = setInterval(() => this.#change(id, measured()), progressMs(this.isSlow));
    const stopRefreshing = this.connection.session.keepAlive();
    this.#change(id, { state: 'running' });

    let ending: Partial<Job>;
    try {
      const result = await run(withListener(forTransfer(this.connection, { signal, onOutage }), onEvent));
      ending = { state: result.isClean ? 'done' : 'failed', result, failure: result.stoppedBy };
    } catch (error) {
      ending = { state: 'failed', failure: toFailure(error) };
    }
    clearInterval(ticker);
    events.off('reached', onReached);
    stopRefreshing();
    this.#stoppers.delete(id);
    if (signal.aborted && ending.state === 'failed') ending = { state: 'cancelled', result: ending.result };
    const ended = this.#change(id, { ...measured(), ...ending });
    if (ended) this.onEnd(ended);
  }

  #change(id: number, changes: Partial<Job>): Job | undefined {
    this.all.set(this.all.get().map((job) => (job.id === id ? { ...job, ...changes } : job)));
    return this.all.get().find((job) => job.id === id);
  }
}
