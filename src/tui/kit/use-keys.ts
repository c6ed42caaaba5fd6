import { useStdin } from 'ink';
import { useLayoutEffect, useState } from 'react';
import type { Binding, Layer } from '../state/keyboard.js';
import { useApp } from './context.js';

/** Binds keys for as long as the component is drawn. Within a layer, inner components come first. */
export function useKeys(bindings: Binding[], layer: Layer = 'screen'): void {
  const { keyboard } = useApp();
  const [owner] = useState({});
  useLayoutEffect(() => keyboard.bind(owner, layer, bindings));
  useLayoutEffect(() => () => keyboard.unbind(owner), [keyboard, owner]);
}

const WIDGET_SEQUENCES: Record<string, string> = {
  up: '\x1b[A',
  down: '\x1b[B',
  enter: '\r',
};

/** Ink's widgets read Ink's own input, which hears only the keys that the dispatcher passes on. */
export function useWidgetInput(): { press(name: string): void; type(text: string): void } {
  const { stdin } = useStdin();
  const type = (text: string): void => void (text && stdin.write(text));
  return { press: (name) => type(WIDGET_SEQUENCES[name] ?? ''), type };
}
