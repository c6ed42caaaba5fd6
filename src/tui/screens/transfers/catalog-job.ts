import { catalogProgressText } from '../../../present/catalog.js';
import { withLock } from '../../../store/lock.js';
import { CATALOG_LOCK, updateCatalog } from '../../../usecases/catalog/index.js';
import type { App } from '../../app.js';
import { isActive } from '../../state/jobs.js';

/** The first copy may take minutes on a slow link, so it goes on while one browses. */
export function startCatalogUpdate(app: App): void {
  if (app.jobs.all.get().some((job) => job.kind === 'catalog' && isActive(job))) return;
  app.jobs.start({
    kind: 'catalog',
    title: app.words.get().t('menu.catalog'),
    async run({ connection, tell }) {
      tell(({ t }) => t('screen.loading'));
      const { count, isComplete } = await withLock(connection.folders.state, CATALOG_LOCK, () =>
        updateCatalog(connection, {
          onProgress: (progress) => tell((words) => catalogProgressText(progress, words)),
        }),
      );
      return {
        isClean: isComplete,
        summary: ({ t }) => (isComplete ? t('catalog.ready', { count }) : t('search.incomplete')),
      };
    },
  });
}
