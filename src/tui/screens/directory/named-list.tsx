import type { ReactNode } from 'react';
import type { Named, NamedKind } from '../../../domain/directory.js';
import { knownDirectory } from '../../../engine/places.js';
import { listNamed } from '../../../features/directory/galaxias-and-mucuas.js';
import { useScreen } from '../../kit/context.js';
import { ListScreen } from '../../kit/list-screen.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf, type ScreenProps } from '../../routes/route.js';
import { defaultKey } from './named-keys.js';

export const GalaxiasScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedList kind="galaxia" within={params.mucua} />
);
export const MucuasScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedList kind="mucua" within={params.galaxia} />
);

function NamedList({ kind, within }: { kind: NamedKind; within: string | undefined }): ReactNode {
  const { app, t } = useScreen();
  const { navigation, connection } = app;
  const load = useLoad<Named[]>('records', (scope) => listNamed(scope, kind, { within }), {
    known(scope) {
      const known = knownDirectory(scope)[`${kind}s`];
      return within || known.length === 0 ? undefined : known;
    },
  });
  return (
    <ListScreen
      title={t(`directory.${kind}s`)}
      load={load}
      empty={{ text: t('search.none') }}
      columns={[
        { header: t('field.name'), value: ({ name }) => name, flexible: true },
        {
          header: '',
          value: ({ smid }) => (smid === connection.target.profile[kind] ? t('directory.default') : ''),
          dim: true,
        },
        {
          header: t('field.description'),
          value: ({ description }) => description,
          flexible: true,
          optional: true,
          dim: true,
        },
      ]}
      open={{ run: ({ smid }) => navigation.go(pathOf(kind, smid)) }}
      keys={(record) => [
        ...(record ? [defaultKey(app, kind, record)] : []),
        { keys: ['n'], label: t('key.create'), hint: true, run: () => navigation.go(`create${kind}`) },
      ]}
    />
  );
}
