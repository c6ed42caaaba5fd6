import { Box } from 'ink';
import type { ReactNode } from 'react';
import { truncate, widthOf, wrap } from '../../present/columns.js';
import { safeText } from '../../present/safe.js';
import { useKeys, useScreen } from '../kit/context.js';
import { Lines } from '../kit/lines.js';
import type { Dialog } from '../state/dialogs.js';

/** Cells that the border and its padding take, across and down. */
export const PANEL_EDGE = { width: 4, height: 2 };
export const QUESTION_WIDTH = 56;

interface PanelProps {
  title: string;
  /** Of the inside. */
  width: number;
  height: number;
  isSide?: boolean;
  children: ReactNode;
}

/** A bordered box on rows of its own, so that no scraps of the screen stand beside it. */
export function Panel({ title, width, height, isSide, children }: PanelProps): ReactNode {
  const room = useScreen();
  const { dim, bold } = useScreen().style;
  const name = truncate(title, width - 2);
  const border = [
    `${dim('╭─')} ${bold(name)} ${dim(`${'─'.repeat(Math.max(0, width - widthOf(name) - 1))}╮`)}`,
    ...Array<string>(height).fill(dim(`│${' '.repeat(width + 2)}│`)),
    dim(`╰${'─'.repeat(width + 2)}╯`),
  ];
  const left = isSide ? 0 : Math.max(0, Math.floor((room.width - width - PANEL_EDGE.width) / 2));
  const top = isSide ? 0 : Math.max(0, Math.floor((room.height - height - PANEL_EDGE.height) / 2));
  const margin = Math.min(1, top);
  const blank = Array<string>(margin + border.length + 1).fill(' '.repeat(room.width));
  return (
    <>
      <Box position="absolute" marginTop={top - margin} width={room.width}>
        <Lines lines={blank} />
      </Box>
      <Box position="absolute" marginLeft={left} marginTop={top} width={width + PANEL_EDGE.width}>
        <Lines lines={border} />
      </Box>
      <Box
        position="absolute"
        marginLeft={left + 2}
        marginTop={top + 1}
        width={width}
        height={height}
        flexDirection="column"
      >
        {children}
      </Box>
    </>
  );
}

/** What to read before answering, and a blank line, in at most `rows`. */
export function introOf(text: string | undefined, width: number, rows: number): string[] {
  const lines = text ? wrap(safeText(text), width) : [];
  if (lines.length === 0 || rows < 1) return [];
  return lines.length > rows ? [...lines.slice(0, rows - 1), '…'] : [...lines, ''].slice(0, rows);
}

export function useDismissal(dialog: Dialog, ...alsoBy: string[]): void {
  const { t } = useScreen();
  useKeys(
    [
      {
        keys: ['escape', ...alsoBy],
        label: t('key.close'),
        shown: 'esc',
        hint: true,
        run: () => dialog.close(),
      },
    ],
    'overlay',
  );
}
