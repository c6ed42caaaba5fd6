import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react';
import { useApp } from '../kit/context.js';

/**
 * Tells the dispatcher when React has caught up. Drawn last, its effect runs after every other of the same
 * update, Ink's widgets' included, so the next key meets their new state.
 */
export function Settler(): ReactNode {
  const { keyboard } = useApp();
  const [waiting, setWaiting] = useState<(() => void)[]>([]);
  useLayoutEffect(() => {
    const before = keyboard.settle;
    keyboard.settle = () =>
      new Promise((resolve) => setImmediate(() => setWaiting((others) => [...others.slice(-8), resolve])));
    return () => void (keyboard.settle = before);
  }, [keyboard]);
  useEffect(() => waiting.forEach((resolve) => resolve()), [waiting]);
  return null;
}
