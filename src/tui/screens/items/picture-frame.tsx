import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Connection } from '../../../engine/connection.js';
import { truncate } from '../../../present/columns.js';
import { useScreen } from '../../kit/context.js';
import { headingLine, Lines } from '../../kit/lines.js';
import { Notice, Pending } from '../../kit/notice.js';
import { Picture, usePicture } from '../../kit/picture.js';

interface PictureFrameProps {
  title: string;
  position: string;
  credits: (string | null | undefined)[];
  /** Names the picture. Without it, nothing is fetched. */
  name: string | undefined;
  fetch(connection: Connection): Promise<Buffer | undefined>;
  /** Shown where there is no picture. */
  instead: { text: string; hint?: string };
}

/** A picture as large as the screen allows, between its title and its credits. */
export function PictureFrame({
  title,
  position,
  credits,
  name,
  fetch,
  instead,
}: PictureFrameProps): ReactNode {
  const { app, t, style, width, ...room } = useScreen();
  const height = room.height - 2;
  const picture = usePicture(name, { width, height }, fetch);

  function body(): ReactNode {
    if (name && !picture.isCurrent) return <Pending load={picture} height={height} />;
    if (name && !app.drawsPictures)
      return <Notice text={t('pictures.off')} hint="bbx config set pictures auto" height={height} />;
    if (!name || !picture.value) return <Notice {...instead} height={height} />;
    return (
      <Box height={height} flexShrink={0} alignItems="center" justifyContent="center">
        <Picture drawing={picture.value} />
      </Box>
    );
  }

  return (
    <>
      <Lines lines={[headingLine(title, position, width, style)]} />
      {body()}
      <Lines lines={[style.dim(truncate(credits.filter(Boolean).join(' · '), width))]} />
    </>
  );
}
