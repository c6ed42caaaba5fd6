import { failsAlone, Failure, isFailure } from '../../domain/failure.js';
import { type OnBytes, runBatch } from '../../engine/batch.js';
import { Containers } from './containers.js';
import { deliver } from './deliver.js';
import { nameOf } from './describe.js';
import { conclude, type Entry, reasonOf, type Sendable } from './entry.js';
import type { ImportRun } from './run.js';

/** One file may be what a proxy chokes on; more in a row is the link. */
const UNCONFIRMED_IN_A_ROW = 2;

/** Sends entries one at a time, each in its turn compared with the mucua. It throws only what stops them all. */
export async function sendEntries(run: ImportRun, entries: Sendable[]): Promise<void> {
  const { connection, duplicates, journal } = run;
  const containers = new Containers(run);
  let unconfirmed = 0;
  let readingAhead: Promise<unknown> | undefined;

  async function take(entry: Sendable, onBytes: OnBytes, next: Sendable | undefined): Promise<Entry> {
    await readingAhead;
    // Its own turn meets any fault again, and reports it.
    const onReady = (): void => void (readingAhead = next && duplicates.read(next).catch(() => undefined));
    await deliver(entry, { run, containers, onBytes, onReady }).finally(() => run.preparer.discard());
    if (entry.result === 'uploaded') unconfirmed = 0;
    return entry;
  }

  function stops(failure: Failure): boolean {
    const isAlone = failure.kind === 'write_unconfirmed' && ++unconfirmed < UNCONFIRMED_IN_A_ROW;
    // No write may follow one whose outcome is unknown.
    return journal.state.pending !== undefined || !(isAlone || failsAlone(failure));
  }

  // What the plan skipped comes last, once the originals of its copies are in, and counts in no total.
  const isDue = (entry: Sendable): boolean =>
    duplicates.partsWith(entry).some(({ result }) => result === 'planned' || result === 'failed');
  const skipped = entries.filter((entry) => !isDue(entry));
  const due = entries.filter(isDue);
  for (const part of [due, skipped]) {
    await runBatch<Sendable, Entry>(connection, part, {
      ...(part === due
        ? {
            step: 'sending',
            nameOf,
            sizeOf: ({ origin, result }) => (result === 'skipped' ? 0 : origin.size),
          }
        : { step: 'checking' }),
      work: (entry, onBytes, index) => take(entry, onBytes, part[index + 1]).catch(asUnconfirmed),
      stops,
      failed: (entry, failure) => conclude(entry, 'failed', reasonOf(failure)),
      onResult: run.onResult,
    });
  }
}

/** An import looks before it sends again, so its advice differs from that of a single write. */
function asUnconfirmed(error: unknown): never {
  throw isFailure(error, 'outcome_unknown')
    ? new Failure('write_unconfirmed', { code: error.facts.code })
    : error;
}
