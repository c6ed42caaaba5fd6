import type { ReactNode } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { attachedPicture, picturesOf, thumbnailOf } from '../../../features/items/show.js';
import { titleOf } from '../../../present/items/saber.js';
import { useKept, useKeys, useScreen } from '../../kit/context.js';
import { pageKeys } from '../../kit/detail.js';
import { Loaded } from '../../kit/notice.js';
import type { ScreenProps } from '../../routes/route.js';
import { hasThumbnail, linkKeys } from './look-keys.js';
import { PictureFrame } from './picture-frame.js';
import { useItem } from './use-item.js';

export function MidiaPicturesScreen({ params }: ScreenProps): ReactNode {
  return <Loaded load={useItem('midia', params)}>{(item) => <Pictures item={item} />}</Loaded>;
}

export function ArtigoPicturesScreen({ params }: ScreenProps): ReactNode {
  return <Loaded load={useItem('artigo', params)}>{(item) => <Pictures item={item} />}</Loaded>;
}

/** One item's pictures. A midia's cover comes as its thumbnail, which is far smaller than the file. */
function Pictures({ item }: { item: Saber }): ReactNode {
  const { app, words, t } = useScreen();
  const cover = hasThumbnail(item) ? item.content[0] : undefined;
  const files = [...new Set([...(cover ? [cover] : []), ...picturesOf(item)])];
  const [index, turnTo] = useKept('picture', 0);
  const file = files[index];
  useKeys([...pageKeys(index, files.length, turnTo, t('key.step')), ...linkKeys(app, item)]);
  return (
    <PictureFrame
      title={titleOf(item, words)}
      position={files.length > 1 ? `${index + 1}/${files.length}` : ''}
      credits={[file?.caption ?? (cover ? undefined : file?.name), item.author, item.rights]}
      name={file && (file === cover ? item.smid : `${item.smid} ${index}`)}
      fetch={async (connection) =>
        file === cover ? thumbnailOf(connection, item) : file && attachedPicture(connection, item, file)
      }
      instead={{ text: t('gallery.no_picture'), hint: t('gallery.play_hint') }}
    />
  );
}
