import { onFailure } from '../../domain/failure.js';
import type { Connection } from '../../usecases/core/connection.js';
import { type Room, useApp } from './context.js';
import { type Load, useLoad } from './use-load.js';

/** A picture in half blocks, fetched only while `name` is set. No lines where there is none, or it is broken. */
export function usePicture(
  name: string | undefined,
  { width, height }: Room,
  fetch: (connection: Connection) => Promise<Buffer | undefined>,
): Load<string[]> {
  const { colourDepth } = useApp().terminal;
  async function draw(connection: Connection): Promise<string[]> {
    const [bytes, { pictureLines }] = await Promise.all([
      fetch(connection),
      import('../../present/picture.js'),
    ]);
    return bytes ? pictureLines(bytes, width, height, colourDepth) : [];
  }
  const unlessAbsent = onFailure(['not_found', 'bad_picture', 'server_error', 'reply_too_big'], []);
  return useLoad('picture', async (connection) => (name ? draw(connection).catch(unlessAbsent) : []), {
    request: [name, width, height],
  });
}
