import type { Named } from '../../../domain/directory.js';
import type { Place } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { takeCensus } from '../../../features/network/copies.js';
import { processPedidos } from '../../../features/network/pedidos.js';
import { syncGalaxias } from '../../../features/network/sync.js';
import { processingSummary, syncsSummary } from '../../../present/network/sync.js';
import type { App } from '../../app.js';

export async function askAndSync(app: App, galaxias: Pick<Named, 'smid' | 'name'>[]): Promise<void> {
  const { t } = app.words.get();
  const options = [
    ...(galaxias.length > 1 ? [{ label: t('sync.ask.all'), value: galaxias }] : []),
    ...galaxias.map((galaxia) => ({ label: t('sync.ask.one', { name: galaxia.name }), value: [galaxia] })),
  ];
  const chosen = await app.dialogs.choose(t('route.sync'), options, {
    text: t('sync.ask.what'),
    isQuestion: true,
  });
  if (chosen) startSync(app, chosen);
}

/** A sync may take an hour, so it runs as a job, with its step on the status line. */
export function startSync(app: App, galaxias: Pick<Named, 'smid' | 'name'>[]): void {
  app.jobs.start({
    kind: 'sync',
    title: galaxias.map(({ name }) => name).join(', '),
    async run(connection) {
      const { syncs } = await syncGalaxias(connection, { galaxias: galaxias.map(({ smid }) => smid) });
      return {
        isClean: syncs.every(({ failure }) => !failure),
        summary: (words) => syncsSummary(syncs, words),
      };
    },
  });
}

export function startProcessing(app: App, placesOf?: (connection: Connection) => Promise<Place[]>): void {
  app.jobs.start({
    kind: 'pedidos',
    title: app.words.get().t('pedidos.process'),
    async run(connection) {
      const processing = await processPedidos(connection, await placesOf?.(connection));
      return {
        isClean: processing.failures.length === 0,
        summary: (words) => processingSummary(processing, words),
      };
    },
  });
}

/** Counts the copies of every file. `onCounted` gets the refs of the items that one lost disk would end. */
export function startCensus(app: App, onCounted: (refs: string[]) => void): void {
  app.jobs.start({
    kind: 'census',
    title: app.words.get().t('status.single_copies'),
    async run(connection) {
      const { files, failures } = await takeCensus(connection, { fewerThan: 2 });
      onCounted([...new Set(files.map(({ item }) => item.ref))]);
      return {
        isClean: failures.length === 0,
        isWorrying: files.length > 0,
        summary: ({ t }) =>
          [
            t('status.rare', { count: files.length }),
            failures.length > 0 && t('status.uncounted', { count: failures.length }),
          ]
            .filter(Boolean)
            .join(' '),
      };
    },
  });
}
