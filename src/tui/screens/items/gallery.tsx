import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { truncate } from '../../../present/columns.js';
import { titleOf } from '../../../present/saber.js';
import { thumbnailOf } from '../../../usecases/browse/index.js';
import { searchPage } from '../../../usecases/catalog/index.js';
import { useScreen } from '../../kit/context.js';
import { headingLine } from '../../kit/heading.js';
import { Lines } from '../../kit/lines.js';
import { Loaded, Notice, Pending } from '../../kit/notice.js';
import { clamp } from '../../kit/screenful.js';
import { useKeys } from '../../kit/use-keys.js';
import { useLoad } from '../../kit/use-load.js';
import { useMemory } from '../../kit/use-memory.js';
import { usePicture } from '../../kit/use-picture.js';
import { openItem } from '../../routes/item-paths.js';
import { askAndDownload } from '../transfers/download.js';
import { openWebPage } from './item-keys.js';

/** Steps through the pictures, videos and sounds of a search; opened by itself, through the newest. */
export function GalleryScreen(): ReactNode {
  const { t } = useScreen();
  const [handed] = useMemory<Saber[] | undefined>('items', () => undefined);
  const load = useLoad(
    'newest',
    async (connection) => handed ?? (await searchPage(connection, { kind: 'midia' })).items,
  );
  return (
    <Loaded load={load}>
      {(items) => {
        const shown = items.filter(({ type }) => type !== 'arquivo');
        return shown.length > 0 ? <Gallery items={shown} /> : <Notice text={t('gallery.empty')} />;
      }}
    </Loaded>
  );
}

function Gallery({ items }: { items: Saber[] }): ReactNode {
  const { app, words, t, style, width, height } = useScreen();
  const [smid, setSmid] = useMemory('smid', () => '');
  // A picture costs many screens' worth of bytes, so a slow link gets one only on request.
  const [isDrawing, setDrawing] = useMemory('isDrawing', () => !app.isSlow);
  const index = Math.max(
    0,
    items.findIndex((each) => each.smid === smid),
  );
  const item = items[index] as Saber;
  const isDrawable = item.is_local && item.type !== 'audio';
  const canvas = { width, height: height - 2 };
  const picture = usePicture(isDrawing && isDrawable ? item.smid : undefined, canvas, (connection) =>
    thumbnailOf(connection, item),
  );

  const step = (by: number) => () => setSmid(items[clamp(index + by, 0, items.length - 1)]?.smid ?? '');
  useKeys([
    {
      keys: ['right', 'j', 'down', 'space'],
      label: t('key.step'),
      shown: '← →',
      hint: true,
      when: items.length > 1,
      run: step(1),
    },
    { keys: ['left', 'k', 'up'], run: step(-1) },
    { keys: ['enter'], label: t('key.details'), hint: true, run: () => openItem(app, item) },
    {
      keys: ['p'],
      label: t(isDrawing ? 'key.hide_picture' : 'key.picture'),
      hint: true,
      when: isDrawable,
      run: () => setDrawing(!isDrawing),
    },
    {
      keys: ['d'],
      label: t('key.download'),
      hint: true,
      when: item.is_local,
      run: () => askAndDownload(app, [item]),
    },
    { keys: ['o'], label: t('key.web_page'), run: () => openWebPage(app, item) },
  ]);

  function body(): ReactNode {
    const notice = (hint: string): ReactNode => (
      <Notice text={t(`type.${item.type}`)} hint={hint} height={canvas.height} />
    );
    if (!item.is_local) return notice(t('saber.no_local_copy'));
    if (!isDrawable) return notice(t('gallery.play_hint'));
    if (!isDrawing) return notice(t('gallery.draw_hint'));
    if (!picture.isCurrent || !picture.value) return <Pending load={picture} height={canvas.height} />;
    if (picture.value.length === 0) return notice(`${t('gallery.no_thumbnail')} ${t('gallery.play_hint')}`);
    return (
      <Box height={canvas.height} flexShrink={0} alignItems="center" justifyContent="center">
        <Lines lines={picture.value} />
      </Box>
    );
  }

  const credit = [item.content[0]?.caption, item.author, item.rights].filter(Boolean).join(' · ');
  return (
    <>
      <Lines lines={[headingLine(titleOf(item, words), `${index + 1}/${items.length}`, width, style)]} />
      {body()}
      <Lines lines={[style.dim(truncate(credit, width))]} />
    </>
  );
}
