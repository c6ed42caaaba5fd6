import type { Failure } from '../../domain/failure.js';
import { identityKeys } from '../../domain/import.js';
import type { Ending } from '../../store/journal-state.js';
import { nameOf } from './describe.js';
import { countResults, isSendable } from './entry.js';
import type { Job } from './job.js';

const FAILURES_KEPT = 1000;

export function recordEnding(job: Job, stoppedBy: Failure | undefined): void {
  const { plan, journal } = job;
  const { skipped, ignored, failed } = countResults(plan.entries);
  const failures = plan.entries
    .filter(({ result, reason }) => result === 'failed' && reason?.is !== 'not_reached')
    .slice(0, FAILURES_KEPT)
    .map(({ path, reason, row }) => ({ path, reason, row: row?.number }));
  const ending = {
    skipped,
    ignored,
    failed,
    failures,
    borrowed: borrowedFiles(job),
    wasStopped: stoppedBy !== undefined,
  };
  journal.write({ is: 'ended', at: Date.now(), ending });
}

/** A skip rests on an item that may go later, so `verify` must be able to ask about it too. */
function borrowedFiles({ plan, journal }: Job): Ending['borrowed'] {
  const own = new Set([...journal.state.items.values()].flatMap(({ files }) => files.flatMap(identityKeys)));
  return plan.entries.filter(isSendable).flatMap((entry) => {
    const { path, reason, item, origin } = entry;
    if (reason?.is !== 'held' || !item || identityKeys(origin).some((key) => own.has(key))) return [];
    const { size, digests = {}, url } = origin;
    return {
      item,
      file: { path, name: nameOf(entry), size, digests, url, position: 0, hash_sum: reason.hash_sum },
    };
  });
}
