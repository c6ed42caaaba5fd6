import { updateCatalogWithLock } from '../../../engine/catalog/update.js';
import type { App } from '../../app.js';
import { isActive } from '../../state/jobs.js';
import { backgroundOf } from './background.js';

/** The first copy may take minutes on a slow link, so it goes on while one browses. */
export function startCatalogUpdate(app: App): void {
  if (app.jobs.all.get().some((job) => job.kind === 'catalog' && isActive(job))) return;
  backgroundOf(app).unread.set({});
  app.jobs.start({
    kind: 'catalog',
    title: app.words.get().t('menu.catalog'),
    async run(connection) {
      const { count, isComplete } = await updateCatalogWithLock(connection);
      return {
        isClean: isComplete,
        summary: ({ t }) => (isComplete ? t('catalog.ready', { count }) : t('warning.search_incomplete')),
      };
    },
  });
}
