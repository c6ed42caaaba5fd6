import type { Saber } from '../../../domain/saber.js';
import { requestCopies } from '../../../usecases/admin/index.js';
import type { App } from '../../app.js';

export async function askForCopy(app: App, item: Saber): Promise<void> {
  const [request] = await app.busy(requestCopies(app.connection, [item]));
  if (!request || request.result === 'failed') throw request?.failure;
  app.changed();
  app.say('good', app.words.get().t(`pedidos.result.${request.result}`, { title: item.title }));
}
