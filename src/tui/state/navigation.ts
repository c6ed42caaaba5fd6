import type { ComponentType } from 'react';
import { Failure } from '../../domain/failure.js';
import type { Trail } from '../../store/small-files.js';
import { type Match, matchRoute, type Route, type ScreenProps } from '../routes/route.js';
import { loadLogin } from '../routes/table.js';
import { Watched } from './watched.js';

/** One screen in the history. Only the top one is drawn, so what must outlive a step forward is held here. */
export interface Visit extends Match {
  id: number;
  path: string;
  /** Plain values that also outlive a dropped link. */
  kept: Record<string, unknown>;
  /** Anything else, for this run only. */
  memory: Map<string, unknown>;
}

export interface Current {
  visit: Visit;
  Screen: ComponentType<ScreenProps>;
  /** For a members-only screen: what stands in for it while nobody is logged in. */
  Login?: ComponentType<{ reason: string }>;
  canGoBack: boolean;
}

/** What the next screen's `useMemory` and `useLoad` start from, by key. */
export type Handed = Record<string, unknown>;

const HOME = 'archive';
const LONGEST_HISTORY = 50;

export class Navigation {
  readonly current = new Watched<Current | undefined>(undefined);
  /** Settles when the screen last asked for is on view. */
  arrival: Promise<unknown> = Promise.resolve();
  readonly #roots = new Map<string, Visit>();
  #stack: Visit[] = [];
  #visits = 0;

  constructor(
    private readonly routes: readonly Route[],
    /** Told of each step while its screen loads. */
    private readonly onStep: (loading: Promise<void>, isBack: boolean) => void,
  ) {}

  go(path: string, handed?: Handed): void {
    this.#show([...this.#stack, this.#visit(path, handed)].slice(-LONGEST_HISTORY));
  }

  replace(path: string, handed?: Handed): void {
    this.#show([...this.#stack.slice(0, -1), this.#visit(path, handed)]);
  }

  /** Starts afresh at a section, as it was left if it has been open. */
  switchTo(path: string): void {
    const [root] = this.#stack;
    if (root) this.#roots.set(root.path, root);
    this.#show([this.#roots.get(path) ?? this.#visit(path)]);
  }

  /** With nothing behind it, a screen goes back to the archive. */
  back(): void {
    this.#show(this.#stack.length > 1 ? this.#stack.slice(0, -1) : [this.#visit(HOME)], true);
  }

  /** Forgets everything that was seen, as at logout. */
  reset(): void {
    this.#roots.clear();
    this.#show([this.#visit(HOME)]);
  }

  /** Opens at `route`, else where `trail` ended, else at the archive. */
  start(route: string | undefined, trail: Trail | undefined): void {
    const restored = (saved: Trail['visits'] = []): Visit[] =>
      saved
        .filter(({ path }) => route === undefined && matchRoute(this.routes, path))
        .map(({ path, kept }) => ({ ...this.#visit(path), kept }));
    for (const root of restored(trail?.sections)) this.#roots.set(root.path, root);
    const visits = restored(trail?.visits);
    this.#show(visits.length > 0 ? visits : [this.#visit(route ?? HOME)]);
  }

  /** The screen that Esc leads back to. */
  get behind(): Visit | undefined {
    return this.#stack.at(-2);
  }

  get trail(): Trail {
    const saved = (visits: Visit[]): Trail['visits'] => visits.map(({ path, kept }) => ({ path, kept }));
    const others = [...this.#roots.values()].filter((root) => root !== this.#stack[0]);
    return { visits: saved(this.#stack), sections: saved(others) };
  }

  #visit(path: string, handed: Handed = {}): Visit {
    const match = matchRoute(this.routes, path);
    if (!match) throw new Failure('unknown_route', { route: path });
    return { ...match, id: ++this.#visits, path, kept: {}, memory: new Map(Object.entries(handed)) };
  }

  #show(stack: Visit[], isBack = false): void {
    this.#stack = stack;
    const visit = stack.at(-1);
    if (!visit) return;
    const canGoBack = stack.length > 1 || matchRoute(this.routes, HOME)?.route !== visit.route;
    const loading = Promise.all([visit.route.load(), visit.route.members ? loadLogin() : undefined]).then(
      ([Screen, Login]) => {
        if (this.#stack === stack) this.current.set({ visit, Screen, Login, canGoBack });
      },
    );
    this.arrival = loading.catch(() => undefined);
    this.onStep(loading, isBack);
  }
}
