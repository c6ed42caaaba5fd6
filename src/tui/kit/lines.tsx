import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import { truncate, widthOf, wrap } from '../../present/columns.js';
import type { Explanation } from '../../present/explain.js';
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

/** Why something was refused, and what to do about it. */
export function refusalLines({ message, next }: Explanation, width: number, style: Style): string[] {
  return [...wrap(`✗ ${message}`, width).map(style.bad), ...(next ? wrap(next, width).map(style.dim) : [])];
}

export interface Screenful {
  start: number;
  size: number;
  /** From 1. */
  number: number;
  count: number;
}

/** The part of `total` rows that holds row `index`. Scrolling would resend the screen for every row. */
export function screenfulOf(index: number, total: number, height: number): Screenful {
  const count = Math.max(1, Math.ceil(total / Math.max(1, height)));
  // Even parts: 30 rows in room for 16 are shown as 15 and 15.
  const size = Math.max(1, Math.ceil(total / count));
  const number = Math.min(count, Math.floor(index / size) + 1);
  return { start: (number - 1) * size, size, number, count };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
