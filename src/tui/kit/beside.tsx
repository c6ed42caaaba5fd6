import { Box } from 'ink';
import type { ReactNode } from 'react';
import { useScreen } from './context.js';
import { Lines } from './lines.js';

const LEAST_WIDTH = 110;
const SIDE_SHARE = 0.4;
const DIVIDER = ' │ ';

/** The width of a second pane, or 0 where there is no room for one. */
export function sideWidth(width: number): number {
  return width >= LEAST_WIDTH ? Math.floor(width * SIDE_SHARE) : 0;
}

/** What the second pane leaves. */
export function mainWidth(width: number): number {
  return width >= LEAST_WIDTH ? width - sideWidth(width) - DIVIDER.length : width;
}

/** `children`, with `lines` in a second pane when there are any. */
export function Beside({
  lines,
  height,
  children,
}: {
  lines?: string[];
  height: number;
  children: ReactNode;
}): ReactNode {
  const { style, width } = useScreen();
  if (!lines) return children;
  const rows = Array.from({ length: height }, (_, row) => style.dim(DIVIDER) + (lines[row] ?? ''));
  return (
    <Box flexShrink={0}>
      <Box flexDirection="column" flexShrink={0} width={mainWidth(width)}>
        {children}
      </Box>
      <Lines lines={rows} />
    </Box>
  );
}
