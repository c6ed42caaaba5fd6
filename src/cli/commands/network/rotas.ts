import { parseRota } from '../../../domain/rota.js';
import { destination } from '../../../engine/places.js';
import { addRota, listAllRotas, removeRota } from '../../../features/network/rotas.js';
import type { Invocation } from '../../invocation.js';

export async function list(invocation: Invocation): Promise<void> {
  const { t } = invocation;
  await invocation.output.list({
    rows: await listAllRotas(await invocation.connection()),
    columns: [
      { header: t('field.galaxia'), value: ({ galaxia }) => galaxia },
      { header: t('field.name'), value: ({ name }) => name },
      { header: t('field.server'), value: ({ uri }) => uri, flexible: true },
    ],
    fields: ({ name, uri, galaxia }) => [name, uri, galaxia],
    empty: t('rotas.none'),
  });
}

export async function add(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const [name = '', uri = ''] = args;
  const wanted = parseRota(name, uri);
  const connection = await invocation.connection();
  const place = await destination(connection);
  const { rota, isNew } = await addRota(connection, place, wanted);
  await output.done(t(isNew ? 'rotas.added' : 'rotas.already', { ...rota, galaxia: place.galaxia.name }), {
    ...rota,
    result: isNew ? 'added' : 'skipped',
  });
}

export async function remove(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const [name = ''] = args;
  const connection = await invocation.connection();
  const rota = await removeRota(connection, await destination(connection), name);
  await output.done(t('rotas.removed', { ...rota }), { ...rota, result: 'removed' });
}
