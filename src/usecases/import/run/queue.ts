import { type Failure, isFailure, toFailure } from '../../../domain/failure.js';
import { labelOf } from '../../../domain/import.js';
import { conclude, isOwnFault, reasonOf, type Sendable } from '../entry.js';
import { describe, nameOf } from '../plan/describe.js';
import { Containers } from './containers.js';
import type { ImportRun } from './run.js';
import { prepareSend } from './send.js';

/** One file may be what a proxy chokes on; more in a row is the link. */
const UNCONFIRMED_IN_A_ROW = 2;

/** Sends entries one at a time, each in its turn compared with the mucua. It throws only what stops them all. */
export class Queue {
  #unconfirmed = 0;

  constructor(private readonly run: ImportRun) {}

  async send(entries: Sendable[]): Promise<void> {
    const { run } = this;
    const containers = new Containers(run);
    const due = entries.filter(({ result }) => result === 'planned');
    const progress = {
      files: 0,
      totalFiles: due.length,
      bytes: 0,
      totalBytes: due.reduce((sum, { origin }) => sum + origin.size, 0),
    };
    let ahead: Promise<unknown> | undefined;

    for (const entry of entries) {
      const { size } = entry.origin;
      const isDue = entry === due[progress.files];
      const report = (fileBytes: number): void => {
        const bytes = progress.bytes + (isDue ? fileBytes : 0);
        run.onEvent?.({
          is: 'progress',
          progress: { ...progress, bytes, name: nameOf(entry), fileBytes, fileSize: size },
        });
      };
      if (isDue) report(0);
      await ahead;
      const readAhead = (): void => {
        const next = due[progress.files + Number(isDue)];
        // Its own turn meets any fault again, and reports it.
        ahead = next && run.duplicates.read(next).catch(() => undefined);
      };
      await this.#deliver(entry, containers, { report, readAhead }).catch((error: unknown) =>
        this.#fail(entry, toFailure(error)),
      );
      if (isDue) progress.files++;
      if (isDue && entry.result === 'uploaded') progress.bytes += size;
      else if (isDue) progress.totalBytes -= size;
      run.onEvent?.({ is: 'result', entry });
    }
    if (due.length > 0) run.onEvent?.({ is: 'progress', progress });
  }

  async #deliver(
    entry: Sendable,
    containers: Containers,
    { report, readAhead }: { report(sent: number): void; readAhead(): void },
  ): Promise<void> {
    const { run } = this;
    run.connection.client.api.scope.signal?.throwIfAborted();
    conclude(entry, 'planned');
    const isRacing = run.duplicates.isProbablyNew(entry);
    const isDuplicate = run.duplicates.skips(entry);
    // Its failure is met below, after the sending.
    isDuplicate.catch(() => undefined);
    if (!isRacing && (await isDuplicate)) return;
    const becomes = await describe(entry, run.plan.request);
    const send = await prepareSend(run, entry, report);
    readAhead();
    const item = await containers.for(entry, becomes);
    try {
      await send(item, isRacing ? isDuplicate : undefined);
    } catch (error) {
      if (isFailure(error, 'not_found')) run.holdings.forget(item.smid);
      if (isRacing && (await isDuplicate)) return;
      throw error;
    }
    this.#unconfirmed = 0;
    conclude(entry, 'uploaded', undefined, labelOf(item));
  }

  #fail(entry: Sendable, failure: Failure): void {
    const isAlone = failure.kind === 'write_unconfirmed' && ++this.#unconfirmed < UNCONFIRMED_IN_A_ROW;
    // No write may follow one whose outcome is unknown.
    if (this.run.journal.state.pending || !(isAlone || isOwnFault(failure))) throw failure;
    conclude(entry, 'failed', reasonOf(failure));
  }
}
