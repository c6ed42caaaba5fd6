import { parseReference } from '../../../domain/reference.js';
import type { Saber } from '../../../domain/saber.js';
import { requestCopies } from '../../../features/network/pedidos.js';
import type { App } from '../../app.js';
import { batchReport } from '../../kit/batch-report.js';
import { firstTitles } from '../../kit/first-titles.js';

/** Makes pedidos for the items that have no local copy. For more than one, it asks first. */
export async function askForCopies(app: App, items: Saber[]): Promise<boolean> {
  const words = app.words.get();
  const { t } = words;
  const remote = items.filter(({ is_local }) => !is_local);
  const count = remote.length;
  if (count === 0) app.say('plain', t('pedidos.ask.all_here', { count: items.length }));
  const isWanted =
    count > 0 &&
    (items.length === 1 ||
      (await app.confirm(
        t('pedidos.ask.question', { count }),
        t('pedidos.ask.ask'),
        firstTitles(remote, words),
      )));
  if (isWanted) startAsking(app, remote);
  return isWanted;
}

export function startAsking(app: App, items: Saber[]): void {
  app.jobs.start({
    kind: 'pedidos',
    title: app.words.get().t('pedidos.ask.question', { count: items.length }),
    async run(connection) {
      const requests = await requestCopies(connection, items);
      const [first] = requests;
      for (const { ref, result } of requests)
        if (result === 'requested' || result === 'pending') app.requested.add(parseReference(ref).id);
      const asked = requests.filter(({ failure }) => !failure).length;
      return batchReport(
        requests.map(({ title, failure }) => ({ item: { title: title ?? '' }, failure })),
        ({ t }) =>
          requests.length === 1 && first && first.result !== 'failed'
            ? t(`pedidos.result.${first.result}`, { title: first.title ?? '' })
            : t('pedidos.ask.asked', { count: asked }),
      );
    },
  });
}
