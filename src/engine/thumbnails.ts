import type { Saber } from '../domain/saber.js';
import { namedLikeThumbnail } from '../sdk/thumbnails.js';
import { type Many, readsAtOnce, runBatch } from './batch.js';
import type { Connection } from './connection.js';

/** Listed items without the thumbnails that the mucua added to them. Only a file named like one costs a request. */
export async function withoutThumbnails(connection: Connection, items: Many<Saber>): Promise<Many<Saber>> {
  const { saberes, api } = connection.client;
  const { thumbnails } = api.link;
  const unsure: Saber[] = [];
  for (const item of items) if (namedLikeThumbnail(item)) unsure.push(item);
  if (unsure.length === 0) return items;
  await runBatch(connection, unsure, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    work: async (item) => void (await saberes.withoutThumbnail(item)),
  });
  return {
    length: items.length,
    *[Symbol.iterator]() {
      for (const item of items) yield thumbnails.leaveOutKnown(item);
    },
  };
}
