import { setTimeout as sleep } from 'node:timers/promises';
import type { SaberKind } from '../../../domain/saber.js';
import { lastHeardAt } from '../../../engine/batch.js';
import { Catalog, memberOf } from '../../../engine/catalog/catalog.js';
import { refreshCatalog, type Unread } from '../../../engine/catalog/refresh.js';
import { type Connection, withScope } from '../../../engine/connection.js';
import { storedHeader } from '../../../store/catalog-file.js';
import type { App } from '../../app.js';
import { isActive } from '../../state/jobs.js';
import { Watched } from '../../state/watched.js';

const LEAST_PAUSE_MS = 5000;
/** A link that brought somebody else's bytes this recently is still in use. */
const QUIET_MS = 400;

const ofApp = new WeakMap<App, BackgroundCatalog>();

export function backgroundOf(app: App): BackgroundCatalog {
  const background = ofApp.get(app) ?? new BackgroundCatalog(app);
  ofApp.set(app, background);
  return background;
}

/** Keeps the catalogue behind the screens. It is no job: it shows nothing, and nobody waits for it to quit. */
export class BackgroundCatalog {
  /** Goes up when an update has changed what a search finds. */
  readonly edition = new Watched(0);
  /** In slow mode, a first copy that takes more than a moment waits to be asked for. This is what it costs. */
  readonly unread = new Watched<Partial<Record<SaberKind, Unread>>>({});
  readonly #ready = new Set<SaberKind>();
  readonly #endedAt = new Map<string, number>();
  readonly #stopper = new AbortController();
  #isRunning = false;
  #searches = 0;

  constructor(private readonly app: App) {
    app.ending.subscribe(() => this.#stopper.abort());
  }

  /** Whether the catalogue is in memory, so that a key can search it. */
  isReady(kind: SaberKind): boolean {
    return this.#ready.has(kind);
  }

  /** Reads the catalogue into memory, with no request. */
  async prepare(kind: SaberKind): Promise<void> {
    const { connection } = this.app;
    const catalog = Catalog.open(connection.folders, kind, memberOf(connection));
    await catalog
      ?.holdInMemory()
      .then(
        () => this.#ready.add(kind),
        () => this.#ready.delete(kind),
      )
      .finally(() => catalog.close());
  }

  /** No page is asked for until the returned function is called. */
  giveWay(): () => void {
    this.#searches++;
    return () => void this.#searches--;
  }

  /** A search of the archive also tells of the blog, so both are kept. A failure waits for the next search. */
  async refresh(first: SaberKind): Promise<void> {
    if (this.#isRunning || this.app.watch.standing.get().isOffline) return;
    this.#isRunning = true;
    const scope = { signal: this.#stopper.signal, isBackground: true };
    const connection = { ...withScope(this.app.connection, scope), onEvent: () => undefined };
    for (const kind of new Set<SaberKind>([first, 'artigo']))
      await this.#update(connection, kind).catch(() => undefined);
    this.#isRunning = false;
  }

  async #update(connection: Connection, kind: SaberKind): Promise<void> {
    const key = `${kind} ${memberOf(connection)}`;
    if (performance.now() - (this.#endedAt.get(key) ?? -Infinity) < LEAST_PAUSE_MS) return;
    const onPage = (): Promise<void> => this.#waitForQuiet();
    await onPage();
    const isFirst = storedHeader(connection.folders, kind)?.member !== memberOf(connection);
    const hurry = this.app.isSlow && isFirst ? 'always' : undefined;
    if (hurry && this.unread.get()[kind]) return;
    const { hasChanged, unread } = await refreshCatalog(connection, kind, { hurry, withTexts: true, onPage });
    if (unread && !hasChanged) return this.unread.set({ ...this.unread.get(), [kind]: unread });
    await this.prepare(kind);
    this.#endedAt.set(key, performance.now());
    if (hasChanged) this.edition.set(this.edition.get() + 1);
  }

  async #waitForQuiet(): Promise<void> {
    const { jobs, flash, connection } = this.app;
    const isInUse = (): boolean =>
      this.#searches > 0 || flash.get()?.tone === 'busy' || jobs.all.get().some(isActive);
    // Any key may have asked for something, such as a picture or an item.
    const hasKey = (): boolean => performance.now() - this.app.keyboard.pressedAt < QUIET_MS;
    for (
      let heardAt = lastHeardAt(connection);
      isInUse() || hasKey() || heardAt !== lastHeardAt(connection);
    ) {
      heardAt = lastHeardAt(connection);
      await sleep(QUIET_MS, undefined, { signal: this.#stopper.signal, ref: false });
    }
  }
}
