import type { ReactNode } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { COLUMN_GAP, detailLines, wrap } from '../../../present/columns.js';
import { saberRows, titleOf } from '../../../present/items/saber.js';
import { safeText } from '../../../present/safe.js';
import { useScreen, useWatched } from '../../kit/context.js';
import { Detail } from '../../kit/detail.js';
import { Loaded } from '../../kit/notice.js';
import type { ScreenProps } from '../../routes/route.js';
import { badgeOf } from '../search/columns.js';
import { itemKeys } from './item-keys.js';
import { hasThumbnail } from './look-keys.js';
import { Thumbnail } from './thumbnail.js';
import { useItem, usePlaceNames } from './use-item.js';

const PICTURE_SHARE = 0.46;

export function MidiaScreen({ params }: ScreenProps): ReactNode {
  return <Loaded load={useItem('midia', params)}>{(item) => <Midia item={item} />}</Loaded>;
}

function Midia({ item }: { item: Saber }): ReactNode {
  const { app, words, t, style, ...room } = useScreen();
  const { isOffline } = useWatched(app.watch.standing);
  // A slow link gets a picture only on request.
  const hasPicture = hasThumbnail(item) && app.drawsPictures && !app.isSlow && !isOffline;
  const picture = { width: Math.floor(room.width * PICTURE_SHARE), height: room.height - 2 };
  const width = hasPicture ? room.width - picture.width - COLUMN_GAP : room.width;
  const places = usePlaceNames(item);

  const files = item.content.map(({ name, hash_sum, caption }) =>
    [name ?? hash_sum, caption].filter(Boolean).join(' — '),
  );
  const facts = detailLines(
    [[t('field.files'), files.join('\n') || t('item.no_files')], ...saberRows(item, places, words)],
    width,
    style,
  );
  const description = item.description.trim() ? [...wrap(safeText(item.description.trim()), width), ''] : [];
  return (
    <Detail
      title={titleOf(item, words)}
      note={badgeOf(item, app)}
      lines={[...description, ...facts]}
      beside={hasPicture && <Thumbnail item={item} {...picture} />}
      keys={itemKeys(app, item)}
    />
  );
}
