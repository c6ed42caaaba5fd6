import { useEffect, useEffectEvent, useState } from 'react';
import { type Failure, toFailure } from '../../domain/failure.js';
import { type Connection, withScope } from '../../engine/connection.js';
import type { Visit } from '../state/navigation.js';
import { useApp, useVisit, useWatched } from './context.js';

export interface Load<T> {
  /** While loading again, the last value stays. */
  value: T | undefined;
  isLoading: boolean;
  /** Whether `value` answers the present `request`, rather than an earlier one. */
  isCurrent: boolean;
  failure: Failure | undefined;
  reload(): void;
}

export interface LoadOptions<T> {
  /** Loads again whenever this changes, by its JSON. */
  request?: unknown;
  /** Puts off the request, but not `known`, while something more urgent has the link. */
  isHeld?: boolean;
  /** What is already known, to draw while the mucua is asked. */
  known?(connection: Connection): Promise<T | undefined> | T | undefined;
}

interface Loaded<T> {
  value: T;
  request: string;
  /** Absent on a value that is only a first guess. */
  edition?: number;
}

/** Lets the screen before hand over what it already has, so that opening an item costs no request. */
export function alreadyLoaded<T>(value: T, edition: number, request: unknown = null): Loaded<T> {
  return { value, request: JSON.stringify(request), edition };
}

/** What a screen behind this one has loaded under `key`, if it still answers `request`. */
export function stillLoaded<T>(
  { memory }: Visit,
  key: string,
  edition: number,
  request: unknown,
): T | undefined {
  const loaded = memory.get(key) as Loaded<T> | undefined;
  return loaded?.edition === edition && loaded.request === JSON.stringify(request) ? loaded.value : undefined;
}

/** Loads once per visit and edition: going back asks for nothing, and a late reply never replaces a newer one. */
export function useLoad<T>(
  key: string,
  load: (connection: Connection) => Promise<T>,
  options: LoadOptions<T> = {},
): Load<T> {
  const app = useApp();
  const { memory } = useVisit();
  const edition = useWatched(app.edition);
  const request = JSON.stringify(options.request ?? null);
  const [loaded, setLoaded] = useState(() => memory.get(key) as Loaded<T> | undefined);
  const [failed, setFailed] = useState<{ failure: Failure; request: string; edition: number }>();

  const isCurrent = loaded?.request === request;
  const failure = failed?.request === request && failed.edition === edition ? failed.failure : undefined;
  const isLoading = !failure && !(isCurrent && loaded.edition === edition);

  const run = useEffectEvent(async (signal: AbortSignal): Promise<void> => {
    const connection = withScope(app.connection, { signal });
    let hasAnswer = false;
    const guess = async (): Promise<void> => {
      const value = isCurrent ? undefined : await options.known?.(connection);
      if (value !== undefined && !hasAnswer && !signal.aborted) setLoaded({ value, request });
    };
    guess().catch(() => undefined);
    if (options.isHeld) return;
    try {
      const value = await load(connection);
      hasAnswer = true;
      if (signal.aborted) return;
      memory.set(key, { value, request, edition });
      setLoaded({ value, request, edition });
      setFailed(undefined);
    } catch (error) {
      if (!signal.aborted) setFailed({ failure: toFailure(error), request, edition });
    }
  });

  useEffect(() => {
    if (!isLoading) return undefined;
    const stopper = new AbortController();
    // After the frame has been sent, since the first request has much to load.
    const start = setTimeout(() => void run(stopper.signal), 0);
    return () => {
      clearTimeout(start);
      stopper.abort();
    };
  }, [isLoading, request, edition, options.isHeld]);

  function reload(): void {
    setFailed(undefined);
    setLoaded(loaded && { ...loaded, edition: undefined });
  }
  return { value: loaded?.value, isLoading, isCurrent, failure, reload };
}
