import type { CatalogProgress } from '../usecases/catalog/index.js';
import type { Words } from './i18n.js';

/** `Archive: 300 of 3,000 · 4 min 50 s left` */
export function catalogProgressText(
  { kind, done, total, secondsLeft }: CatalogProgress,
  { t }: Words,
): string {
  const count = t('catalog.progress', { part: t(`catalog.kind.${kind}`), done, total });
  return secondsLeft ? `${count} · ${t('progress.left', { seconds: secondsLeft })}` : count;
}
