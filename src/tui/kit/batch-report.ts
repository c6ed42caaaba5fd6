import type { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import type { Words } from '../../present/i18n.js';
import { titleOf } from '../../present/items/saber.js';
import { safeLine } from '../../present/safe.js';
import type { JobReport } from '../state/jobs.js';
import { advise } from './advice.js';

/** How work on many items ended: `summary`, then how many failed, each named in the details. */
export function batchReport(
  results: { item: Pick<Saber, 'title'>; failure?: Failure }[],
  summary: (words: Words) => string,
  undoId?: string,
): JobReport {
  const failed = results.flatMap(({ item, failure }) => (failure ? [{ item, failure }] : []));
  return {
    isClean: failed.length === 0,
    stoppedBy: results.length === 1 ? failed[0]?.failure : undefined,
    undoId,
    summary: (words) =>
      failed.length > 0
        ? `${summary(words)} ${words.t('download.screen.failed', { count: failed.length })}`
        : summary(words),
    details: (words) =>
      failed.map(
        ({ item, failure }) => `${safeLine(titleOf(item, words))}: ${advise(failure, words).message}`,
      ),
  };
}
