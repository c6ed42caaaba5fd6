import { type ReactNode, useLayoutEffect } from 'react';
import { onFailure } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import { PLACEHOLDERS } from '../terminal/graphic-layer.js';
import { type Room, useApp } from './context.js';
import type { Drawing } from './drawing.js';
import { Lines } from './lines.js';
import { type Load, useLoad } from './use-load.js';

/**
 * A picture that fits the room, fetched only while `name` is set. `null` where there is none, or it is broken.
 * `mostBlockBytes` makes one in blocks smaller, since these cost the most for what they show.
 */
export function usePicture(
  name: string | undefined,
  room: Room,
  fetch: (connection: Connection) => Promise<Buffer | undefined>,
  mostBlockBytes = Infinity,
): Load<Drawing | null> {
  const app = useApp();
  async function draw(connection: Connection): Promise<Drawing | null> {
    if (!name || !app.drawsPictures) return null;
    const { drawingOf } = await import('./drawing.js');
    return drawingOf(app, { name, room, mostBlockBytes, fetch: () => fetch(connection) }).catch(
      onFailure(['not_found', 'bad_picture', 'server_error', 'reply_too_big'], null),
    );
  }
  return useLoad('picture', draw, { request: [name, room.width, room.height] });
}

/** The lines to lay out for a drawing. For real pixels they only hold its place, and the terminal draws it there. */
export function usePictureLines(drawing: Drawing | null | undefined): string[] {
  const { terminal } = useApp();
  useLayoutEffect(() => {
    if (!drawing || Array.isArray(drawing)) return undefined;
    terminal.setGraphic(drawing);
    return () => terminal.setGraphic(undefined);
  }, [terminal, drawing]);
  if (Array.isArray(drawing)) return drawing;
  return drawing ? Array<string>(drawing.rows).fill(PLACEHOLDERS[0].repeat(drawing.columns)) : [];
}

export function Picture({ drawing }: { drawing: Drawing }): ReactNode {
  return <Lines lines={usePictureLines(drawing)} />;
}
