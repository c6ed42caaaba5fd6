import { type Failure, stopsBatch, toFailure } from '../domain/failure.js';
import type { Step } from '../domain/progress.js';
import { RateLimit } from '../domain/rate-limit.js';
import type { Timetable } from '../domain/timetable.js';
import { type Connection, reportProgress, signalOf } from './connection.js';

export function readsAtOnce({ client }: Connection): number {
  return client.api.link.transport.traffic.most;
}

/** When any reply last brought bytes, by `performance.now()`. */
export function lastHeardAt({ client }: Connection): number {
  return client.api.link.transport.traffic.heardAt;
}

/** From now on, all that this connection receives shares one limit: files and listings alike. */
export function limitReads({ client }: Connection, timetable: Timetable | undefined): void {
  client.api.link.transport.limit = timetable && new RateLimit(timetable, 'down');
}

/** An array, or a list that makes its items as they are asked for. It is walked more than once. */
export type Many<Item> = Iterable<Item> & { readonly length: number };

/** `size` corrects what `sizeOf` said, or gives the size when it was unknown. */
export type OnBytes = (bytes: number, size?: number) => void;

export interface Batch<Item, Result> {
  step: Step;
  nameOf?(item: Item): string;
  /** Makes it a transfer, whose progress counts bytes. */
  sizeOf?(item: Item): number | undefined;
  /** How many at once. Only reads may be more than one, and fewer start while the mucua is slow or failing. */
  parallel?: number;
  work(item: Item, onBytes: OnBytes, index: number): Promise<Result>;
  /** The result of an item that fails alone. Without it, any failure ends the batch. */
  failed?(item: Item, failure: Failure): Result;
  /** Which failures end the batch, if not those of `stopsBatch`. */
  stops?(failure: Failure): boolean;
  /** Gets each result in the order of the items, also in a batch that is then stopped. */
  onResult?(result: Result): unknown;
}

/** Works through `items` and reports progress. It throws what ends the batch, after the running work has ended. */
export async function runBatch<Item, Result>(
  connection: Connection,
  items: Many<Item>,
  batch: Batch<Item, Result>,
): Promise<Result[]> {
  const { parallel = 1, stops = stopsBatch, onResult = () => undefined } = batch;
  const progress = new ProgressCounter(connection, items, batch);
  const results: Result[] = [];
  const waiting = items[Symbol.iterator]();
  let started = 0;
  let delivered = 0;
  let stop: { error: unknown } | undefined;

  async function attempt(item: Item, index: number): Promise<Result> {
    signalOf(connection)?.throwIfAborted();
    const { onBytes, finish } = progress.start(item);
    try {
      return await batch.work(item, onBytes, index);
    } catch (error) {
      const failure = toFailure(error);
      if (!batch.failed || stops(failure)) throw failure;
      return batch.failed(item, failure);
    } finally {
      finish();
    }
  }

  const { traffic } = connection.client.api.link.transport;
  const width = (): number => (traffic.width < traffic.most ? Math.min(parallel, traffic.width) : parallel);
  const running = new Set<Promise<unknown>>();
  const halt = (error: unknown): unknown => (stop ??= { error });
  let onEnd = (): void => undefined;
  for (;;) {
    try {
      while (!stop && delivered in results) await onResult(results[delivered++] as Result);
    } catch (error) {
      halt(error);
    }
    while (!stop && started < items.length && running.size < width()) {
      const index = started++;
      const work: Promise<unknown> = attempt(waiting.next().value as Item, index)
        .then((result) => (results[index] = result), halt)
        .finally(() => {
          running.delete(work);
          onEnd();
        });
      running.add(work);
    }
    if (running.size === 0) break;
    await new Promise<void>((resolve) => (onEnd = resolve));
  }
  if (!stop) return results;
  for (; delivered < results.length; delivered++)
    if (delivered in results) await onResult(results[delivered] as Result);
  throw toFailure(stop.error);
}

/** Counts a batch's items and bytes. An item that moves fewer bytes than expected makes the total shrink. */
class ProgressCounter<Item> {
  #done = 0;
  #bytes = 0;
  #totalBytes = 0;
  #unknownSizes = 0;

  constructor(
    private readonly connection: Connection,
    private readonly items: Many<Item>,
    private readonly batch: Pick<Batch<Item, unknown>, 'step' | 'nameOf' | 'sizeOf'>,
  ) {
    if (!batch.sizeOf) this.#unknownSizes = items.length;
    else for (const item of items) this.#count(batch.sizeOf(item), 1);
  }

  start(item: Item): { onBytes: OnBytes; finish(): void } {
    const { step, nameOf, sizeOf } = this.batch;
    const name = nameOf?.(item);
    let fileBytes = 0;
    let fileSize = sizeOf?.(item);
    const onBytes: OnBytes = (bytes, size = fileSize) => {
      this.#bytes += bytes - fileBytes;
      this.#count(fileSize, -1);
      this.#count(size, 1);
      [fileBytes, fileSize] = [bytes, size];
      const totalBytes = this.#unknownSizes === 0 ? this.#totalBytes : undefined;
      const transfer = (sizeOf || bytes > 0) && { bytes: this.#bytes, totalBytes, fileBytes, fileSize };
      reportProgress(this.connection, {
        step,
        name,
        done: this.#done,
        total: this.items.length,
        ...transfer,
      });
    };
    onBytes(0);
    return {
      onBytes,
      finish: () => {
        this.#done++;
        this.#count(fileSize, -1);
        this.#count(fileBytes, 1);
      },
    };
  }

  #count(size: number | undefined, sign: 1 | -1): void {
    if (size === undefined) this.#unknownSizes += sign;
    else this.#totalBytes += sign * size;
  }
}
