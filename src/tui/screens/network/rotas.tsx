import type { ReactNode } from 'react';
import { parseRota, type Rota } from '../../../domain/rota.js';
import { destination } from '../../../engine/places.js';
import { addRota, listRotas, removeRota } from '../../../features/network/rotas.js';
import { wrap } from '../../../present/columns.js';
import { checkedBy } from '../../kit/checks.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import { ListScreen } from '../../kit/list-screen.js';
import { forMembers } from '../../kit/members.js';
import { useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';
import { startSync } from './jobs.js';

export function RotasScreen({ params: { galaxia, mucua } }: ScreenProps): ReactNode {
  const { app, t, style, width } = useScreen();
  const load = useLoad('rotas', async (connection) => {
    const place = await destination(connection, { galaxia, mucua });
    return { place, rotas: await listRotas(connection, place) };
  });
  const place = load.value?.place;
  const query = new URLSearchParams(
    place && { galaxia: place.galaxia_smid, mucua: place.mucua_smid },
  ).toString();

  async function remove(rota: Rota): Promise<void> {
    if (
      !place ||
      !(await app.confirm(t('rotas.remove_question', { name: rota.name }), t('rotas.remove'), rota.uri))
    )
      return;
    await app.finish(
      removeRota(app.connection, place, rota.name),
      t('rotas.removed', { name: rota.name, uri: rota.uri }),
    );
  }

  return (
    <ListScreen
      title={[t('route.rotas'), place?.galaxia.name, place?.mucua.name].filter(Boolean).join(' · ')}
      intro={wrap(t('rotas.what'), width).map(style.dim)}
      load={{ ...load, value: load.value?.rotas }}
      empty={{ text: t('rotas.empty'), hint: t('screen.add_hint') }}
      columns={[
        { header: t('field.name'), value: ({ name }) => name, flexible: true },
        { header: t('field.server'), value: ({ uri }) => uri, flexible: true, dim: true },
      ]}
      keys={(rota) => [
        {
          keys: ['a'],
          label: t('route.new_rota').toLowerCase(),
          hint: true,
          when: Boolean(place),
          run: () => app.navigation.go(`rotas/new?${query}`),
        },
        {
          keys: ['s'],
          label: t('key.sync'),
          hint: true,
          when: Boolean(rota),
          run: forMembers(app, () => place && startSync(app, [place.galaxia])),
        },
        {
          keys: ['c'],
          label: t('key.ssh_keys'),
          hint: true,
          run: () => app.navigation.go('keys'),
        },
        {
          keys: ['x'],
          label: t('rotas.remove').toLowerCase(),
          hint: true,
          when: Boolean(rota),
          run: () => rota && remove(rota),
        },
      ]}
    />
  );
}

export function NewRotaScreen({ params: { galaxia, mucua } }: ScreenProps): ReactNode {
  const { app, words, t } = useScreen();
  return (
    <Form
      title={t('route.new_rota')}
      fields={[
        {
          name: 'name',
          label: t('field.name'),
          required: true,
          hint: t('rotas.name_hint'),
          check: checkedBy(words, (name: string) => parseRota(name, '/any')),
        },
        {
          name: 'uri',
          label: t('field.server'),
          required: true,
          hint: t('rotas.uri_hint'),
          check: checkedBy(words, (uri: string) => parseRota('any', uri)),
        },
      ]}
      draft="rota new"
      submitLabel={t('form.save')}
      onSubmit={async ({ name = '', uri = '' }, connection) => {
        const place = await destination(connection, { galaxia, mucua });
        const { rota, isNew } = await addRota(connection, place, parseRota(name, uri));
        app.leaveChanged(
          'good',
          t(isNew ? 'rotas.saved' : 'rotas.already', { galaxia: place.galaxia.name, name: rota.name }),
        );
      }}
    />
  );
}
