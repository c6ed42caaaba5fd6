import type { ReactNode } from 'react';
import type { Saber } from '../../../domain/saber.js';
import type { Room } from '../../kit/context.js';
import { Picture, usePicture } from '../../kit/picture.js';

/** A midia's picture once it has come, and nothing until then. */
export function Thumbnail({ item, bytes, ...room }: Room & { item: Saber; bytes?: number }): ReactNode {
  const { isCurrent, value } = usePicture(
    item.smid,
    room,
    async (connection) => (await import('../../../features/items/show.js')).thumbnailOf(connection, item),
    bytes,
  );
  return isCurrent && value && <Picture drawing={value} />;
}
