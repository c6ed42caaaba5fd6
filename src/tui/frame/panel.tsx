import { Box } from 'ink';
import type { ReactNode } from 'react';
import { truncate, widthOf } from '../../present/columns.js';
import { useScreen } from '../kit/context.js';
import { Lines } from '../kit/lines.js';

/** Cells that the border and its padding take, across and down. */
export const PANEL_EDGE = { width: 4, height: 2 };

interface PanelProps {
  title: string;
  /** Of the inside. */
  width: number;
  height: number;
  isSide?: boolean;
  children: ReactNode;
}

/** A bordered box that covers whatever lies under it. */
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
  return (
    <>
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
