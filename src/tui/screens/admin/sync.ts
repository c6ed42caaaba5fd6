import type { Named } from '../../../domain/network.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { syncSummary } from '../../../present/sync.js';
import { type GalaxiaSync, syncGalaxias } from '../../../usecases/admin/index.js';
import type { App } from '../../app.js';

/** A sync may take an hour, so it runs as a job, with its step on the status line. */
export function startSync(app: App, galaxias: Named[]): void {
  const outcomeOf = (sync: GalaxiaSync, words: Words): string =>
    sync.failure ? explain(sync.failure, words).message : syncSummary(sync, words);
  app.jobs.start({
    kind: 'sync',
    title: galaxias.map(({ name }) => name).join(', '),
    async run(connection) {
      const { syncs } = await syncGalaxias(connection, { galaxias: galaxias.map(({ smid }) => smid) });
      const failedFirst = syncs.toSorted((first, second) => Number(!first.failure) - Number(!second.failure));
      return {
        isClean: syncs.every(({ failure }) => !failure),
        summary: (words) => failedFirst.map((sync) => outcomeOf(sync, words)).join(' '),
      };
    },
  });
}
