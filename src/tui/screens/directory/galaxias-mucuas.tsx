import type { ReactNode } from 'react';
import type { Directory, Named, NamedKind } from '../../../domain/directory.js';
import { directory, knownDirectory } from '../../../engine/places.js';
import {
  editNamed,
  listNamed,
  type NamedDetails,
  saveDefaultPlace,
  showNamed,
} from '../../../features/directory/galaxias-mucuas.js';
import { detailLines } from '../../../present/columns.js';
import { namedRows } from '../../../present/directory/directory.js';
import type { App } from '../../app.js';
import { useKeys, useScreen } from '../../kit/context.js';
import { headingLine, Lines } from '../../kit/lines.js';
import { List, useCursor } from '../../kit/list.js';
import { ListScreen } from '../../kit/list-screen.js';
import { forMembers } from '../../kit/members.js';
import { Loaded } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf, type ScreenProps } from '../../routes/route.js';
import type { Binding } from '../../state/keyboard.js';
import { startSync } from '../network/jobs.js';
import { changePictures } from './pictures.js';

export const GalaxiaScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedScreen kind="galaxia" params={params} />
);
export const MucuaScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedScreen kind="mucua" params={params} />
);

const LEAST_LIST_ROWS = 3;

function NamedScreen({ kind, params }: ScreenProps & { kind: NamedKind }): ReactNode {
  const load = useLoad('profile', (connection) =>
    Promise.all([showNamed(connection, kind, params[kind]), directory(connection)]),
  );
  return (
    <Loaded load={load}>
      {([profile, listed]) => (
        <Profile kind={kind} profile={profile} listed={listed} galaxia={params.galaxia} />
      )}
    </Loaded>
  );
}

interface ProfileProps {
  kind: NamedKind;
  profile: NamedDetails;
  listed: Directory;
  /** The galaxia through which a mucua was reached. */
  galaxia: string | undefined;
}

/** What is known of a galaxia or a mucua, over a list of the places to go from it. */
function Profile({ kind, profile, listed, galaxia }: ProfileProps): ReactNode {
  const { app, words, t, style, width, height } = useScreen();
  const { navigation, connection } = app;
  const { record } = profile;
  const place = new URLSearchParams({ ...(galaxia && { galaxia }), [kind]: record.smid }).toString();
  const other = kind === 'galaxia' ? 'mucuas' : 'galaxias';

  const link = (label: string, path: string): { label: string; run(): unknown } => ({
    label,
    run: () => navigation.go(path),
  });
  const cursor = useCursor([
    link(t('route.archive'), pathOf('archive', kind, record.smid)),
    link(t('route.blog'), pathOf('blog', kind, record.smid)),
    link(t(`directory.${other}`), `${other}?${place}`),
    {
      label: t('sync.action'),
      run: forMembers(app, () => startSync(app, kind === 'galaxia' ? [record] : profile.related)),
    },
    link(t('route.pedidos'), `pedidos?${place}`),
    link(t('route.rotas'), `rotas?${place}`),
    link(t('route.keys'), 'keys'),
  ]);
  const pictures = (): Promise<void> =>
    changePictures(app, record.content, (edit) => editNamed(connection, kind, record.smid, edit));
  useKeys([
    {
      keys: ['e'],
      label: t('key.edit'),
      hint: true,
      run: () => navigation.go(pathOf(kind, record.smid, 'edit')),
    },
    defaultKey(app, kind, record),
    { keys: ['f'], label: t('key.pictures'), run: forMembers(app, pictures) },
    {
      keys: ['i'],
      label: t('key.details'),
      run: () => app.dialogs.show(record.name, (room) => detailLines(rows, room, style)),
    },
  ]);

  const rows = namedRows(profile, listed, words).slice(1);
  const isDefault = connection.target.profile[kind] === record.smid;
  const note = [t(`field.${kind}`).toLowerCase(), isDefault && t('directory.default')]
    .filter(Boolean)
    .join(' · ');
  const facts = detailLines(rows, width, style).slice(
    0,
    Math.max(height - 3 - cursor.rows.length, Math.min(3, height - 3 - LEAST_LIST_ROWS)),
  );
  const top = [headingLine(record.name, note, width, style), '', ...facts, ''];
  return (
    <>
      <Lines lines={top} />
      <List
        cursor={cursor}
        columns={[{ header: '', value: ({ label }) => label }]}
        hasHeader={false}
        height={height - top.length}
        open={{ run: ({ run }) => run() }}
      />
    </>
  );
}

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

function defaultKey(app: App, kind: NamedKind, { smid }: Named): Binding {
  const { t } = app.words.get();
  async function choose(): Promise<void> {
    const { galaxia, mucua } = await app.busy(saveDefaultPlace(app.connection, kind, smid));
    app.changed();
    app.say('good', t('directory.using', { galaxia: galaxia.name, mucua: mucua.name }));
  }
  return { keys: ['u'], label: t('key.set_default'), hint: true, run: choose };
}
