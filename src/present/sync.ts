import type { Processing } from '../usecases/admin/pedidos.js';
import type { GalaxiaSync } from '../usecases/admin/sync.js';
import type { Words } from './i18n.js';

/** `Viveiro synced in 12 s: 2 more midias, 1 more artigo.` */
export function syncSummary({ galaxia, seconds, arrived }: GalaxiaSync, { t }: Words): string {
  if (!arrived) return t('sync.done', { galaxia: galaxia.name, seconds });
  const changes = (['midia', 'artigo'] as const)
    .filter((kind) => arrived[kind] !== 0)
    .map((kind) =>
      t(`sync.${arrived[kind] > 0 ? 'more' : 'fewer'}.${kind}`, { count: Math.abs(arrived[kind]) }),
    );
  return t('sync.done_with', {
    galaxia: galaxia.name,
    seconds,
    changes: changes.join(', ') || t('sync.same'),
  });
}

export function processingSummary({ processed, pending }: Processing, { t }: Words): string {
  if (processed === null || pending === null) return t('pedidos.processed_unlisted');
  if (processed + pending === 0) return t('pedidos.none_pending');
  const done = t('pedidos.processed', { count: processed });
  return pending > 0 ? `${done} ${t('pedidos.still_pending', { count: pending })}` : done;
}
