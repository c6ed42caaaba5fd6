import { Text } from 'ink';
import Spinner from 'ink-spinner';
import { type ReactNode, useEffect, useState } from 'react';
import { useApp, useScreen } from './context.js';

const TICK_SECONDS = 5;

/** A spinner and a word; in slow mode, a still mark. A long wait shows its length, to tell it from a hang. */
export function Busy({ label }: { label: string }): ReactNode {
  const { isSlow, terminal } = useApp();
  const { format } = useScreen();
  const [seconds, setSeconds] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setSeconds((before) => before + TICK_SECONDS), TICK_SECONDS * 1000);
    return () => clearInterval(timer);
  }, []);
  return (
    <Text wrap="truncate">
      <Text>{isSlow ? '·' : <Spinner type={terminal.isAscii ? 'line' : 'dots'} />}</Text>{' '}
      {terminal.style.dim(seconds > 0 ? `${label} ${format.duration(seconds)}` : label)}
    </Text>
  );
}
