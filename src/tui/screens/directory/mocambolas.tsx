import type { ReactNode } from 'react';
import { type Directory, nameOf } from '../../../domain/directory.js';
import { directory } from '../../../engine/places.js';
import {
  type Account,
  avatarOf,
  editMocambola,
  findAccount,
  listMocambolas,
} from '../../../features/directory/mocambolas.js';
import { detailLines, fit, widthOf } from '../../../present/columns.js';
import { mocambolaRows } from '../../../present/directory/directory.js';
import { safeLine } from '../../../present/safe.js';
import { useApp, useMemory, useScreen, useUsername } from '../../kit/context.js';
import { Detail } from '../../kit/detail.js';
import { ListScreen } from '../../kit/list-screen.js';
import { Loaded } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import { usePicture, usePictureLines } from '../../kit/picture.js';
import { pathOf, type ScreenProps } from '../../routes/route.js';
import { changePictures } from './pictures.js';

const AVATAR = { width: 20, height: 10 };

export function MocambolasScreen(): ReactNode {
  const { navigation } = useApp();
  const { t } = useScreen();
  const load = useLoad('everyone', (connection) =>
    Promise.all([listMocambolas(connection), directory(connection)]),
  );
  const [everyone, listed] = load.value ?? [];
  return (
    <ListScreen
      title={t('route.mocambolas')}
      load={{ ...load, value: everyone }}
      empty={{ text: t('search.none') }}
      columns={[
        { header: t('field.username'), value: ({ username }) => username, flexible: true },
        { header: t('field.name'), value: ({ name }) => name ?? '', flexible: true },
        {
          header: t('field.mucua'),
          value: ({ mucua_smid }) => nameOf(listed?.mucuas ?? [], mucua_smid ?? ''),
          dim: true,
          flexible: true,
          optional: true,
        },
      ]}
      // The long form cannot be mistaken for `mocambola/edit`, whatever the username.
      open={{
        run: ({ username, galaxia_smid, mucua_smid }) =>
          navigation.go(pathOf('mocambola', galaxia_smid ?? '-', mucua_smid ?? '-', username)),
      }}
      keys={() => [
        { keys: ['n'], label: t('key.create'), hint: true, run: () => navigation.go('createmocambola') },
      ]}
    />
  );
}

export function MocambolaScreen({ params }: ScreenProps): ReactNode {
  const load = useLoad('account', (connection) =>
    Promise.all([findAccount(connection, params.username), directory(connection)]),
  );
  return <Loaded load={load}>{([account, listed]) => <Profile account={account} listed={listed} />}</Loaded>;
}

function Profile({
  account: { mocambola, place },
  listed,
}: {
  account: Account;
  listed: Directory;
}): ReactNode {
  const { app, words, t, style, width } = useScreen();
  const { navigation, connection } = app;
  const { username, name, content } = mocambola;
  const isOwn = useUsername() === username;
  const [isDrawing, setDrawing] = useMemory('isDrawing', () => false);
  const avatar = usePicture(isDrawing ? content[0]?.hash_sum : undefined, AVATAR, (connection) =>
    avatarOf(connection, { mocambola, place }),
  );

  const drawn = usePictureLines(isDrawing && avatar.isCurrent ? avatar.value : undefined);
  const portrait = drawn.length > 0 ? drawn : monogram(name ?? username).map(style.dim);
  const portraitWidth = widthOf(portrait[0] ?? '') + 2;
  const facts = detailLines(mocambolaRows(mocambola, listed, words), width - portraitWidth, style);
  const lines = Array.from({ length: Math.max(portrait.length, facts.length) }, (_, row) => {
    const left = portrait[row] ?? '';
    return left + ' '.repeat(Math.max(0, portraitWidth - widthOf(left))) + (facts[row] ?? '');
  });
  const creator = new URLSearchParams({ creator: username }).toString();
  return (
    <Detail
      title={name ?? username}
      note="mocambola"
      lines={lines}
      keys={[
        {
          keys: ['e'],
          label: t('key.edit'),
          hint: isOwn,
          run: () =>
            navigation.go(pathOf('mocambola', place.galaxia_smid, place.mucua_smid, username, 'edit')),
        },
        {
          keys: ['s'],
          label: t('key.password'),
          hint: true,
          when: isOwn,
          run: () => navigation.go('mocambola/password'),
        },
        {
          keys: ['p'],
          label: t(isDrawing ? 'key.hide_picture' : 'key.picture'),
          hint: true,
          when: content.length > 0,
          run: () => setDrawing(!isDrawing),
        },
        {
          keys: ['f'],
          label: t('key.pictures'),
          hint: true,
          when: isOwn,
          run: () => changePictures(app, content, (edit) => editMocambola(connection, username, edit)),
        },
        {
          keys: ['a'],
          label: t('key.their_archive'),
          hint: true,
          run: () => navigation.go(`archive?${creator}`),
        },
        { keys: ['b'], label: t('key.their_blog'), run: () => navigation.go(`blog?${creator}`) },
      ]}
    />
  );
}

/** The default avatar: for someone with no picture, or one that fails to load. */
function monogram(name: string): string[] {
  const initial = [...safeLine(name).toUpperCase()][0] ?? '';
  return ['╭───────╮', '│       │', `│   ${fit(initial, 4)}│`, '│       │', '╰───────╯'];
}
