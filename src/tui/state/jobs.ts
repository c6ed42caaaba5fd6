import { type Failure, toFailure } from '../../domain/failure.js';
import { RateMeter, type TransferProgress } from '../../domain/rate.js';
import type { Words } from '../../present/i18n.js';
import type { Outage } from '../../sdk/http/retry.js';
import { type Connection, forTransfer } from '../../usecases/core/connection.js';
import { Watched } from './watched.js';

/** How a job ended, in whichever language is chosen by the time it is read. */
export interface JobReport {
  isClean: boolean;
  /** What ended it early, though there is still something to report. */
  stoppedBy?: Failure;
  summary(words: Words): string;
  details?(words: Words): string[];
}

export type Step = (words: Words) => string;

export interface JobTools {
  /** Waits out outages, keeps the login fresh, and stops on cancel. */
  connection: Connection;
  signal: AbortSignal;
  report(progress: TransferProgress): void;
  /** Says what is going on where there are no bytes to count. It stands until the next `report`. */
  tell(step: Step): void;
}

export interface JobRequest {
  kind: 'upload' | 'download' | 'sync' | 'pedidos' | 'catalog';
  title: string;
  /** Names the stored record of the same work, once there is one, so that it is not listed twice. */
  subject?(): string | undefined;
  run(tools: JobTools): Promise<JobReport>;
}

export interface Job extends JobRequest {
  id: number;
  state: 'waiting' | 'running' | 'done' | 'failed' | 'cancelled';
  startedAt: number;
  /** Seconds at work, as of the last change. */
  elapsed: number;
  progress?: TransferProgress;
  step?: Step;
  bytesPerSecond?: number;
  result?: JobReport;
  failure?: Failure;
}

export function progressMs(isSlow: boolean): number {
  return isSlow ? 1000 : 200;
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

  start({ kind, title, subject, run }: JobRequest): number {
    const job: Job = {
      kind,
      title,
      subject,
      run,
      id: ++this.#started,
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
    let progress: TransferProgress | undefined;
    let step: Step | undefined;
    let waiting: Step | undefined;
    const measured = (): Partial<Job> => ({
      progress,
      step: waiting ?? step,
      bytesPerSecond: meter.bytesPerSecond,
      elapsed: (performance.now() - started) / 1000,
    });
    const report = (latest: TransferProgress): void => {
      [progress, step, waiting] = [latest, undefined, undefined];
      meter.record(latest.bytes);
    };
    const tell = (latest: Step): void => void ([step, waiting] = [latest, undefined]);
    const { events } = this.connection;
    const onReached = (): void => (waiting = undefined);
    const onOutage = (outage: Outage): void => {
      waiting = ({ t }) => t('job.waiting_for_link');
      events.emit('outage', outage);
    };
    events.on('reached', onReached);
    const ticker = setInterval(() => this.#change(id, measured()), progressMs(this.isSlow));
    const stopRefreshing = this.connection.session.keepAlive();
    this.#change(id, { state: 'running' });

    let ending: Partial<Job>;
    try {
      const result = await run({
        connection: forTransfer(this.connection, { signal, onOutage }),
        signal,
        report,
        tell,
      });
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
