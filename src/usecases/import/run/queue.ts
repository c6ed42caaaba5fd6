import { Failure, isFailure } from '../../../domain/failure.js';
import { labelOf } from '../../../domain/import.js';
import { fileSource } from '../../../files/source.js';
import { wireFileName } from '../../../sdk/http/multipart.js';
import { type OnBytes, runBatch } from '../../core/batch.js';
import { conclude, type Entry, isOwnFault, reasonOf, type Sendable } from '../entry.js';
import { freeName } from '../placement.js';
import { describe, nameOf } from '../plan/describe.js';
import { Containers } from './containers.js';
import type { ImportRun } from './run.js';
import { type Payload, sendFile } from './send.js';

/** One file may be what a proxy chokes on; more in a row is the link. */
const UNCONFIRMED_IN_A_ROW = 2;

/** Sends entries one at a time, each in its turn compared with the mucua. It throws only what stops them all. */
export async function sendEntries(run: ImportRun, entries: Sendable[]): Promise<void> {
  const { connection, duplicates, journal } = run;
  const containers = new Containers(run);
  let unconfirmed = 0;
  let readingAhead: Promise<unknown> | undefined;

  async function deliver(entry: Sendable, onBytes: OnBytes, next: Sendable | undefined): Promise<Entry> {
    await readingAhead;
    conclude(entry, 'planned');
    const isComparedWhileSent = duplicates.isProbablyNew(entry);
    const isDuplicate = duplicates.skips(entry);
    // Its failure is met below, after the sending.
    isDuplicate.catch(() => undefined);
    if (!isComparedWhileSent && (await isDuplicate)) return entry;
    const becomes = await describe(entry, run.plan.request);
    const payload = await payloadFor(run, entry, onBytes, isComparedWhileSent ? isDuplicate : undefined);
    // Its own turn meets any fault again, and reports it.
    readingAhead = next && duplicates.read(next).catch(() => undefined);
    const item = await containers.for(entry, becomes);
    const others = journal.state.items.get(item.smid)?.files ?? [];
    try {
      await sendFile(run, item, { ...payload, name: freeName(payload.name, [...item.content, ...others]) });
    } catch (error) {
      if (isFailure(error, 'not_found')) run.holdings.forget(item.smid);
      if (isComparedWhileSent && (await isDuplicate)) return entry;
      throw error;
    }
    unconfirmed = 0;
    return conclude(entry, 'uploaded', undefined, labelOf(item));
  }

  function stops(failure: Failure): boolean {
    const isAlone = failure.kind === 'write_unconfirmed' && ++unconfirmed < UNCONFIRMED_IN_A_ROW;
    // No write may follow one whose outcome is unknown.
    return journal.state.pending !== undefined || !(isAlone || isOwnFault(failure));
  }

  // What the plan skipped comes last, once the originals of its copies are in, and counts in no total.
  const skipped = entries.filter(({ result }) => result === 'skipped');
  const due = entries.filter(({ result }) => result !== 'skipped');
  for (const part of [due, skipped]) {
    await runBatch<Sendable, Entry>(connection, part, {
      ...(part === due
        ? { step: 'sending', nameOf, sizeOf: ({ origin }) => origin.size }
        : { step: 'checking' }),
      work: (entry, onBytes, index) => deliver(entry, onBytes, part[index + 1]).catch(asUnconfirmed),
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

/** Made before the item is, so that a file that has gone or changed leaves no empty one. */
async function payloadFor(
  { duplicates, holdings, plan }: ImportRun,
  entry: Sendable,
  onProgress: OnBytes,
  isDuplicate: Promise<boolean> | undefined,
): Promise<Payload> {
  const { path, origin } = entry;
  const name = wireFileName(nameOf(entry));
  if (origin.url !== undefined) return { path, name, url: origin.url };
  const { bytesPerSecond } = plan.request;
  const source = await fileSource(origin.location, { onProgress, bytesPerSecond, stamp: origin.stamp });
  return {
    path,
    name,
    source,
    algorithms: isDuplicate || duplicates.knownDigests(origin) ? [] : holdings.algorithms,
    digestsFrom: (computed) => duplicates.knownDigests(origin) ?? duplicates.keep(origin, computed),
    isCalledOff: isDuplicate,
  };
}
