import { Text } from 'ink';
import Spinner from 'ink-spinner';
import type { ReactNode } from 'react';
import { useApp } from './context.js';

/** A spinner and a word; in slow mode, a still mark. */
export function Busy({ label }: { label: string }): ReactNode {
  const { isSlow, terminal } = useApp();
  return (
    <Text wrap="truncate">
      <Text color="yellow">{isSlow ? '·' : <Spinner type={terminal.isAscii ? 'line' : 'dots'} />}</Text>{' '}
      {terminal.style.dim(label)}
    </Text>
  );
}
