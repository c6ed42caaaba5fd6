import type { ReactNode } from 'react';
import type { Directory, NamedKind } from '../../../domain/directory.js';
import { directory } from '../../../engine/places.js';
import { editNamed, type NamedDetails, showNamed } from '../../../features/directory/galaxias-and-mucuas.js';
import { detailLines } from '../../../present/details.js';
import { namedRows } from '../../../present/directory/directory.js';
import { useScreen } from '../../kit/context.js';
import { headingLine } from '../../kit/heading.js';
import { Lines } from '../../kit/lines.js';
import { List, useCursor } from '../../kit/list.js';
import { forMembers } from '../../kit/members.js';
import { Loaded } from '../../kit/notice.js';
import { useKeys } from '../../kit/use-keys.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf, type ScreenProps } from '../../routes/route.js';
import { startSync } from '../network/jobs.js';
import { defaultKey } from './named-keys.js';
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
