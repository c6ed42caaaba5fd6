import { useRef, useState } from 'react';
import { progressMs } from '../state/jobs.js';
import { useApp } from './context.js';

/** A line of progress that is redrawn no more often than the link allows. `undefined` clears it at once. */
export function useProgress(): [text: string | undefined, tell: (text: string | undefined) => void] {
  const { isSlow } = useApp();
  const [text, setText] = useState<string>();
  const shownAt = useRef(-Infinity);
  function tell(latest: string | undefined): void {
    if (latest !== undefined && performance.now() - shownAt.current < progressMs(isSlow)) return;
    shownAt.current = latest === undefined ? -Infinity : performance.now();
    setText(latest);
  }
  return [text, tell];
}
