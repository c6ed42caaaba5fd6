import { useCallback, useState } from 'react';
import { useApp, useVisit } from './context.js';

export type State<T> = [T, (value: T) => void];

/** Like `useState`, but still there on coming back to the screen. The screen before may hand over its value. */
export function useMemory<T>(key: string, initial: () => T): State<T> {
  const { memory } = useVisit();
  const [value, setValue] = useState(() => (memory.has(key) ? (memory.get(key) as T) : initial()));
  const remember = useCallback(
    (next: T): void => {
      memory.set(key, next);
      setValue(() => next);
    },
    [memory, key],
  );
  return [value, remember];
}

/** Like `useMemory`, and it also outlives a dropped link. Plain JSON only, and nothing secret. */
export function useKept<T>(key: string, initial: T): State<T> {
  const app = useApp();
  const { kept } = useVisit();
  const [value, setValue] = useState(() => (key in kept ? (kept[key] as T) : initial));
  const keep = useCallback(
    (next: T): void => {
      kept[key] = next;
      app.rememberPlace();
      setValue(next);
    },
    [app, kept, key],
  );
  return [value, keep];
}
