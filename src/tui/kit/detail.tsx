import { Box } from 'ink';
import type { ReactNode } from 'react';
import type { Binding } from '../state/keyboard.js';
import { useKept, useKeys, useScreen } from './context.js';
import { clamp, headingLine, Lines } from './lines.js';

/** Keys that turn the pages of a text. */
export function pageKeys(
  page: number,
  pages: number,
  turnTo: (page: number) => void,
  label: string,
): Binding[] {
  const turn = (to: number) => () => turnTo(clamp(to, 0, pages - 1));
  const when = pages > 1;
  return [
    {
      keys: ['right', 'down', 'j', 'space', 'pagedown'],
      label,
      section: 'move',
      shown: '← →',
      hint: true,
      when,
      run: turn(page + 1),
    },
    { keys: ['left', 'up', 'k', 'pageup'], when, run: turn(page - 1) },
    { keys: ['home'], when, run: turn(0) },
    { keys: ['end'], when, run: turn(pages) },
  ];
}

export interface DetailProps {
  title: string;
  /** At the right of the title, such as the item's type. */
  note?: string;
  /** Clean, styled and no wider than the room. */
  lines: string[];
  /** At the right of the lines, on every page. */
  beside?: ReactNode;
  keys?: Binding[];
}

/** A titled text, shown a screenful at a time. */
export function Detail({ title, note = '', lines, beside, keys = [] }: DetailProps): ReactNode {
  const { t, style } = useScreen();
  const room = useScreen();
  const height = Math.max(1, room.height - 2);
  const pages = Math.max(1, Math.ceil(lines.length / height));
  const [kept, turnTo] = useKept('page', 0);
  const page = Math.min(kept, pages - 1);
  useKeys([...pageKeys(page, pages, turnTo, t('key.page')), ...keys]);

  const position = pages > 1 ? `${page + 1}/${pages}` : '';
  const heading = headingLine(title, [note, position].filter(Boolean).join(' · '), room.width, style);
  return (
    <>
      <Lines lines={[heading, '']} />
      <Box height={height} flexShrink={0} justifyContent="space-between">
        <Lines lines={lines.slice(page * height, (page + 1) * height)} />
        {beside}
      </Box>
    </>
  );
}
