import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { truncate, widthOf } from '../../present/columns.js';
import type { Style } from '../../present/style.js';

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

/** A screen's first line: its title, and a quiet note at the right. */
export function headingLine(title: string, note: string, width: number, style: Style): string {
  const shownNote = truncate(note, Math.floor(width / 2));
  const room = width - (note ? widthOf(shownNote) + 2 : 0);
  return spread(style.bold(truncate(title, room)), style.dim(shownNote), width);
}
