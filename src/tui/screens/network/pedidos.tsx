import type { ReactNode } from 'react';
import { isPending } from '../../../domain/copies.js';
import type { Place } from '../../../domain/saber.js';
import type { Connection } from '../../../engine/connection.js';
import { destination } from '../../../engine/places.js';
import {
  listPedidos,
  pedidoPlaces,
  type PlacedPedido,
  removePedidos,
  titlesOf,
} from '../../../features/network/pedidos.js';
import { useScreen } from '../../kit/context.js';
import { ListScreen } from '../../kit/list-screen.js';
import { useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';
import { startProcessing } from './jobs.js';

export function PedidosScreen({ params: { galaxia, mucua } }: ScreenProps): ReactNode {
  const { app, t, format } = useScreen();
  const placesOf = async (connection: Connection): Promise<Place[]> =>
    (galaxia ?? mucua) ? [await destination(connection, { galaxia, mucua })] : pedidoPlaces(connection);
  const load = useLoad('pedidos', async (connection) => {
    const pedidos = await listPedidos(connection, await placesOf(connection));
    for (const { saber_smid } of pedidos.filter(isPending)) if (saber_smid) app.requested.add(saber_smid);
    return pedidos;
  });
  const titles = useLoad('titles', (connection) => titlesOf(connection, load.value ?? []), {
    request: load.value?.map(({ saber_smid }) => saber_smid),
  });
  const nameOf = ({ saber_smid, smid }: PlacedPedido): string =>
    titles.value?.get(saber_smid ?? '') ?? saber_smid ?? smid;

  function withdraw(pedido: PlacedPedido): Promise<void> {
    app.requested.delete(pedido.saber_smid ?? '');
    return app.finish(removePedidos(app.connection, [pedido]), t('pedidos.removed', { count: 1 }));
  }

  return (
    <ListScreen
      title={t('route.pedidos')}
      load={load}
      empty={{ text: t('pedidos.none'), hint: t('pedidos.how_to_ask') }}
      columns={[
        { header: t('pedidos.item'), value: nameOf, flexible: true },
        {
          header: t('field.status'),
          value: ({ status }) => (status === 'pending' ? t('pedidos.pending') : (status ?? '')),
          tone: (pedido) => (isPending(pedido) ? 'waiting' : undefined),
        },
        {
          header: t('field.created'),
          value: ({ created }) => format.dateTime(created ?? ''),
          dim: true,
          optional: true,
        },
      ]}
      keys={(pedido) => [
        {
          keys: ['p'],
          label: t('pedidos.process').toLowerCase(),
          command: 'pedidos process',
          hint: true,
          run: () => startProcessing(app, placesOf),
        },
        {
          keys: ['x'],
          label: t('key.withdraw'),
          hint: true,
          when: Boolean(pedido),
          run: () => pedido && withdraw(pedido),
        },
      ]}
    />
  );
}
