import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { widthOf } from '../../present/columns.js';

/** Text that is already clean and styled, a row a line. With `height`, it takes exactly that many rows. */
export function Lines({ lines, height }: { lines: string[]; height?: number }): ReactNode {
  return (
    <Box flexDirection="column" flexShrink={0} height={height}>
      {lines.slice(0, height).map((line, row) => (
        <Text key={row} wrap="truncate">
          {line || ' '}
        </Text>
      ))}
    </Box>
  );
}

/** `left` and `right` at the two ends of one line. When both do not fit, `right` gives way. */
export function spread(left: string, right: string, width: number): string {
  const gap = width - widthOf(left) - widthOf(right);
  return gap < 2 ? left : left + ' '.repeat(gap) + right;
}
