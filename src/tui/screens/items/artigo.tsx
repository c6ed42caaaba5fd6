import { type ReactNode, useMemo } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { offlineOnly } from '../../../engine/catalog/offline.js';
import { readText } from '../../../engine/catalog/texts.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { articleLines, withoutTitle } from '../../../present/items/article/article.js';
import { saberRows, titleOf } from '../../../present/items/saber.js';
import { safeLine, safeText } from '../../../present/safe.js';
import { advise } from '../../kit/advice.js';
import { useScreen } from '../../kit/context.js';
import { Detail } from '../../kit/detail.js';
import { Loaded } from '../../kit/notice.js';
import { useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';
import { badgeOf } from '../search/columns.js';
import { itemKeys } from './item-keys.js';
import { useItem, usePlaceNames } from './use-item.js';

/** Longer lines are hard to read, however wide the terminal. */
const MOST_TEXT_WIDTH = 88;

export function ArtigoScreen({ params }: ScreenProps): ReactNode {
  return <Loaded load={useItem('artigo', params)}>{(item) => <Artigo item={item} />}</Loaded>;
}

function Artigo({ item }: { item: Saber }): ReactNode {
  const { app, words, t, format, style } = useScreen();
  const width = Math.min(useScreen().width, MOST_TEXT_WIDTH);
  const places = usePlaceNames(item);
  const text = useLoad('text', (connection) => readText(connection, item), {
    request: item.content.map(({ hash_sum }) => hash_sum),
    known: (connection) => readText(offlineOnly(connection), item),
  });
  const set = useMemo(
    () => text.value && withoutTitle(articleLines(text.value, width, style), item.title),
    [text.value, item.title, width, style],
  );

  const byline = [
    item.author ?? item.creator,
    format.date(item.date ?? item.created ?? ''),
    ...item.tags.map((tag) => `#${tag}`),
  ];
  const abstract = item.description.trim()
    ? ['', ...wrap(safeText(item.description.trim()), width).map(style.italic)]
    : [];
  const trouble = text.failure && advise(text.failure, words);
  const body = trouble
    ? [...wrap(`✗ ${trouble.message}`, width).map(style.bad), ...wrap(trouble.next, width).map(style.dim)]
    : (set ?? [style.dim(t('screen.loading'))]);
  const showDetails = (): Promise<void> =>
    app.dialogs.show(titleOf(item, words), (room) =>
      detailLines(saberRows(item, places, words), room, style),
    );
  return (
    <Detail
      title={titleOf(item, words)}
      note={badgeOf(item, app)}
      lines={[
        ...wrap(safeLine(byline.filter(Boolean).join(' · ')), width).map(style.dim),
        ...abstract,
        '',
        ...body,
      ]}
      keys={[
        {
          keys: ['r'],
          label: t('key.retry'),
          hint: true,
          when: Boolean(text.failure) && item.is_local,
          run: text.reload,
        },
        ...itemKeys(app, item),
        { keys: ['i'], label: t('key.details'), hint: true, run: showDetails },
      ]}
    />
  );
}
