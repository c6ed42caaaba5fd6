import { type ReactNode, useState } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { DEFAULT_PER_PAGE } from '../../../domain/search.js';
import { thumbnailOf } from '../../../features/items/show.js';
import { titleOf } from '../../../present/items/saber.js';
import { useKeys, useMemory, useScreen, useVisit } from '../../kit/context.js';
import { Loaded, Notice } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import { openItem } from '../../routes/item-paths.js';
import type { Visit } from '../../state/navigation.js';
import { askAndDownload } from '../download/download.js';
import { type Criteria, listBehind, step, type Stop, walk } from '../search/result.js';
import { hasThumbnail, isPlayable, linkKeys, showOrPlay } from './look-keys.js';
import { PictureFrame } from './picture-frame.js';

const NEWEST: Criteria = { kind: 'midia', page: 1, perPage: DEFAULT_PER_PAGE };
const isShown = ({ type }: Saber): boolean => type !== 'arquivo';

/** Steps through the pictures, videos and sounds of a whole search; opened by itself, through the archive. */
export function GalleryScreen(): ReactNode {
  const { app, t } = useScreen();
  const own = useVisit();
  const [list] = useState(() => listBehind(app) ?? own);
  const load = useLoad('first', async () => {
    list.kept.criteria ??= NEWEST;
    return (
      (await walk(app, list, 1, undefined, isShown)) ??
      (await walk(app, list, -1, undefined, isShown)) ??
      null
    );
  });
  return (
    <Loaded load={load}>
      {(first) => (first ? <Gallery list={list} first={first} /> : <Notice text={t('gallery.empty')} />)}
    </Loaded>
  );
}

function Gallery({ list, first }: { list: Visit; first: Stop }): ReactNode {
  const { app, words, t, format } = useScreen();
  // After a change to the mucua `first` is found anew, at the same row: the item on view may be gone.
  const [walked, setWalked] = useMemory<{ from: Stop; to: Stop } | undefined>('walked', () => undefined);
  const { item, position, total } = walked?.from === first ? walked.to : first;
  const setStop = (to: Stop): void => setWalked({ from: first, to });
  // A picture costs many screens' worth of bytes, so a slow link gets one only on request.
  const [isDrawing, setDrawing] = useMemory('isDrawing', () => !app.isSlow);
  const isDrawable = hasThumbnail(item);
  const plays = isPlayable(item) && (isDrawing || !isDrawable);
  const move = (by: 1 | -1) => () => step(app, walk(app, list, by, item, isShown), setStop);

  useKeys([
    {
      keys: ['right', 'j', 'down', 'space', ']'],
      label: t('key.step'),
      shown: '← →',
      hint: true,
      run: move(1),
    },
    { keys: ['left', 'k', 'up', '['], run: move(-1) },
    { keys: ['enter'], label: t('key.details'), hint: true, run: () => openItem(app, item) },
    { keys: ['p'], label: t('key.play'), hint: true, when: plays, run: () => showOrPlay(app, item) },
    {
      keys: ['p'],
      label: t(isDrawing ? 'key.hide_picture' : 'key.picture'),
      hint: true,
      when: isDrawable,
      run: () => setDrawing(!isDrawing),
    },
    { keys: ['d'], label: t('key.download'), hint: true, run: () => askAndDownload(app, [item]) },
    ...linkKeys(app, item),
  ]);

  function hint(): string {
    if (!item.is_local) return t('saber.no_local_copy');
    if (plays) return t('gallery.listen_hint');
    return isDrawing ? `${t('gallery.no_picture')} ${t('gallery.play_hint')}` : t('gallery.draw_hint');
  }

  return (
    <PictureFrame
      title={titleOf(item, words)}
      position={`${format.number(position)}/${format.number(total)}`}
      credits={[item.content[0]?.caption, item.author, item.rights]}
      name={isDrawing && isDrawable ? item.smid : undefined}
      fetch={(connection) => thumbnailOf(connection, item)}
      instead={{ text: t(`type.${item.type}`), hint: hint() }}
    />
  );
}
