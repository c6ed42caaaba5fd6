import { createContext, useContext, useSyncExternalStore } from 'react';
import type { Words } from '../../present/i18n.js';
import type { Style } from '../../present/style.js';
import type { App } from '../app.js';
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
