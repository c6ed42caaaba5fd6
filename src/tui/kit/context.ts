import { useStdin } from 'ink';
import {
  createContext,
  useCallback,
  useContext,
  useLayoutEffect,
  useState,
  useSyncExternalStore,
} from 'react';
import type { Words } from '../../present/i18n.js';
import type { Style } from '../../present/style.js';
import type { App } from '../app.js';
import type { Binding, Layer } from '../state/keyboard.js';
import type { Visit } from '../state/navigation.js';
import type { Watched } from '../state/watched.js';

/** The cells that a screen may draw in. */
export interface Room {
  width: number;
  height: number;
}

export const AppContext = createContext<App | undefined>(undefined);
export const VisitContext = createContext<Visit | undefined>(undefined);
export const RoomContext = createContext<Room>({ width: 0, height: 0 });

function present<T>(value: T | undefined): T {
  if (value === undefined) throw new Error('A screen was drawn outside the frame');
  return value;
}

export const useApp = (): App => present(useContext(AppContext));
export const useVisit = (): Visit => present(useContext(VisitContext));
export const useUsername = (): string | undefined => useWatched(useApp().watch.standing).username;

/** All that a screen draws with. It follows the language and the terminal's size. */
export function useScreen(): Room & Pick<Words, 't' | 'format'> & { app: App; words: Words; style: Style } {
  const app = useApp();
  const words = useWatched(app.words);
  return {
    ...useContext(RoomContext),
    app,
    words,
    t: words.t,
    format: words.format,
    style: app.terminal.style,
  };
}

export function useWatched<T>(watched: Watched<T>): T {
  return useSyncExternalStore(watched.subscribe, watched.get);
}

/** How a screen draws its selected row. Under a dialog, only the dialog has a bar. */
export function useSelectionStyle(): (text: string) => string {
  const { dialogs, terminal } = useApp();
  return useWatched(dialogs.current) ? terminal.style.bold : terminal.style.inverse;
}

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
