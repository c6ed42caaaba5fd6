import type { ReactNode } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { saberRows, titleOf } from '../../../present/items/saber.js';
import { safeText } from '../../../present/safe.js';
import { useScreen } from '../../kit/context.js';
import { Detail } from '../../kit/detail.js';
import { Loaded } from '../../kit/notice.js';
import type { ScreenProps } from '../../routes/route.js';
import { badgeOf } from '../search/columns.js';
import { itemKeys } from './item-keys.js';
import { useItem, usePlaceNames } from './use-item.js';

export function MidiaScreen({ params }: ScreenProps): ReactNode {
  return <Loaded load={useItem('midia', params)}>{(item) => <Midia item={item} />}</Loaded>;
}

function Midia({ item }: { item: Saber }): ReactNode {
  const { app, words, t, width, style } = useScreen();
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
      keys={itemKeys(app, item)}
    />
  );
}
