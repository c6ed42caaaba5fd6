import { Box } from 'ink';
import { type ReactNode, useEffect, useState } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { directory, knownDirectory } from '../../../engine/places.js';
import { detailLines, type DetailRow, fit, truncate, widthOf, wrap } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { type Room, useScreen, useWatched } from '../../kit/context.js';
import { Lines } from '../../kit/lines.js';
import { highlighted } from '../../kit/matching.js';
import { useLoad } from '../../kit/use-load.js';
import { hasThumbnail } from '../items/look-keys.js';
import { Thumbnail } from '../items/thumbnail.js';

/** Two of description, then the author, the community, the rights and the files. */
export const ROWS_BELOW = 6;
const PICTURE_PAUSE_MS = 600;
const SMALL_PICTURE = { width: 16, bytes: 2200 };
/** With the two rows of the bar, this keeps a move under 500 bytes. */
const MOST_LETTERS_BELOW = 190;
const MOST_FACT_LETTERS = 40;

interface PreviewProps extends Room {
  item: Saber;
  searched: string | undefined;
  isBeside: boolean;
  /** A slow link gets a picture only on request. */
  isPictureAsked: boolean;
}

/** The selected item, from the record that the list already has. */
export function Preview({
  item,
  searched,
  isBeside,
  isPictureAsked,
  width,
  height,
}: PreviewProps): ReactNode {
  const { app, words, t, style } = useScreen();
  const { isOffline } = useWatched(app.watch.standing);
  const isPaused = usePause(item.smid, !app.isSlow && !isOffline);
  // The mucuas' names are learned once, and never on a move.
  const [known] = useState(() => knownDirectory(app.connection));
  const learned = useLoad('places', directory, { isHeld: !isPaused || known.mucuas.length > 0 });
  const { mucuas } = learned.value ?? known;
  const community = item.mocambo || mucuas.find(({ smid }) => smid === item.mucua_smid)?.name;
  const facts: DetailRow[] = [
    [t('field.author'), item.author],
    [t(item.mocambo ? 'preview.community' : 'field.mucua'), community],
    [t('field.rights'), item.rights],
    [t('field.files'), filesText(item, words)],
  ];
  const description = safeLine(item.description.slice(0, width * height)).trim();
  const mark = (line: string): string => highlighted(line, searched, style);
  const isDrawing = hasThumbnail(item) && (isPictureAsked || isPaused);

  if (isBeside) {
    const more: DetailRow[] = [
      [t('field.tags'), item.tags.join(', ')],
      [t('field.date'), item.date && words.format.date(item.date)],
    ];
    const text = [
      ...wrap(truncate(titleOf(item, words), width * 2), width).map(style.bold),
      '',
      ...(description ? [...clipped(description, width, Math.floor(height / 4)).map(mark), ''] : []),
      ...detailLines([...facts, ...more], width, style),
      '',
    ].slice(0, height);
    return (
      <Box flexDirection="column" width={width}>
        <Lines lines={text} />
        {isDrawing && <Thumbnail item={item} width={width} height={height - text.length} />}
      </Box>
    );
  }

  // The labels never move, so they cost nothing from one item to the next.
  const labels = [t('field.description'), '', ...facts.map(([label]) => label)];
  const labelWidth = Math.max(...labels.map(widthOf)) + 2;
  const hasPicture = hasThumbnail(item) && app.drawsPictures && (!app.isSlow || isPictureAsked);
  const room = width - 2 - labelWidth - (hasPicture ? SMALL_PICTURE.width + 1 : 0);
  const values = facts.map(([, value]) => truncate(value || '—', Math.min(room, MOST_FACT_LETTERS)));
  const letters = Math.max(MOST_FACT_LETTERS, MOST_LETTERS_BELOW - values.join('').length);
  const [first = '', second = ''] = clipped(truncate(description || '—', letters), room, 2);
  const lines = [first, second, ...values].map(
    (value, row) => `  ${style.dim(fit(labels[row] ?? '', labelWidth))}${row < 3 ? mark(value) : value}`,
  );
  return (
    <Box height={height} flexShrink={0} justifyContent="space-between">
      <Lines lines={lines} />
      {isDrawing && (
        <Thumbnail item={item} width={SMALL_PICTURE.width} height={height} bytes={SMALL_PICTURE.bytes} />
      )}
    </Box>
  );
}

/** Whether the selection has rested on `smid` for a moment. */
function usePause(smid: string, isWanted: boolean): boolean {
  const [rested, setRested] = useState<string>();
  useEffect(() => {
    const timer = isWanted ? setTimeout(() => setRested(smid), PICTURE_PAUSE_MS) : undefined;
    return () => {
      clearTimeout(timer);
      setRested(undefined);
    };
  }, [smid, isWanted]);
  return rested === smid;
}

function clipped(text: string, width: number, rows: number): string[] {
  const lines = wrap(text, width);
  return lines.length > rows
    ? [...lines.slice(0, rows - 1), truncate(lines.slice(rows - 1).join(' '), width)]
    : lines;
}

/** `3 · 12 MB · a.jpg, b.jpg, c.jpg` */
function filesText({ content }: Saber, { format }: Words): string {
  const size = content.reduce((sum, file) => sum + (file.size ?? NaN), 0);
  const names = content.flatMap(({ name }) => name ?? []).join(', ');
  return [content.length > 1 && format.number(content.length), size > 0 && format.bytes(size), names]
    .filter(Boolean)
    .join(' · ');
}
