import type { ProcessReport } from '../../features/network/pedidos.js';
import type { GalaxiaSync } from '../../features/network/sync.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';

const MOST_TITLES = 3;

/** `Viveiro synced in 12 s: 1 more midia. New here: “Barcos no porto”.` */
export function syncSummary({ galaxia, seconds, arrived }: GalaxiaSync, { t }: Words): string {
  if (!arrived) return t('sync.done', { galaxia: galaxia.name, seconds });
  const changes = (['midia', 'artigo'] as const)
    .filter((kind) => arrived[kind] !== 0)
    .map((kind) =>
      t(`sync.${arrived[kind] > 0 ? 'more' : 'fewer'}.${kind}`, { count: Math.abs(arrived[kind]) }),
    );
  const summary = t('sync.done_with', {
    galaxia: galaxia.name,
    seconds,
    changes: changes.join(', ') || t('sync.same'),
  });
  const named = arrived.titles.slice(0, MOST_TITLES);
  if (named.length === 0) return summary;
  const isAll = named.length >= Math.max(arrived.titles.length, arrived.midia + arrived.artigo);
  const titles = named.map((title) => `“${title}”`).join(', ');
  return `${summary} ${t(isAll ? 'sync.new' : 'sync.new_among', { titles })}`;
}

/** Several galaxias in one message: failures first, and one sentence for all that look as they did. */
export function syncsSummary(syncs: GalaxiaSync[], words: Words): string {
  const unchanged = syncs.filter(
    ({ failure, arrived }) =>
      !failure && arrived?.midia === 0 && arrived.artigo === 0 && arrived.titles.length === 0,
  );
  const alike = unchanged.length > 1 ? unchanged : [];
  const galaxias = alike.map(({ galaxia }) => galaxia.name).join(', ');
  return [
    ...syncs.flatMap(({ failure }) => (failure ? explain(failure, words).message : [])),
    ...syncs.flatMap((sync) => (sync.failure || alike.includes(sync) ? [] : syncSummary(sync, words))),
    ...(galaxias ? [words.t('sync.done_alike', { galaxias })] : []),
  ].join(' ');
}

export function processingSummary(processing: ProcessReport, words: Words): string {
  const galaxias = processing.failures.map(({ galaxia }) => galaxia).join(', ');
  const counts = countsOf(processing, words);
  return galaxias ? `${counts} ${words.t('pedidos.failed_in', { galaxias })}` : counts;
}

function countsOf({ processed, pending }: ProcessReport, { t }: Words): string {
  if (processed === null || pending === null) return t('pedidos.processed_unlisted');
  if (processed + pending === 0) return t('pedidos.none_pending');
  const done = t('pedidos.processed', { count: processed });
  return pending > 0 ? `${done} ${t('pedidos.still_pending', { count: pending })}` : done;
}
