import { isOutage } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import { checkSession } from '../../features/setup/login.js';
import { Watched } from './watched.js';

const WARNING_MS = 120_000;
const CHECK_EVERY_MS = 300_000;
const LONG_SESSION_MS = 3_600_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface Standing {
  username?: string;
  /** `expiring`: under two minutes left. `long`: logged in for an hour. */
  notice?: 'expiring' | 'long';
  isOffline: boolean;
  /** When the catalogue that is being shown was copied. */
  copiedAt?: string;
}

/** The session's timers and the state of the link. Each timer fires once, so nothing repaints by the second. */
export class SessionWatch {
  readonly standing: Watched<Standing>;
  #timers: NodeJS.Timeout[] = [];
  #checker: NodeJS.Timeout | undefined;
  #loggedInAt = Date.now();
  #isChecking = false;
  #unsubscribe: (() => void) | undefined;

  constructor(private readonly connection: Connection) {
    this.standing = new Watched<Standing>({
      username: connection.session.username,
      isOffline: Boolean(connection.choices.offline),
    });
  }

  start(): void {
    const { session, events } = this.connection;
    this.#unsubscribe = session.subscribe((change) => {
      if (change !== 'refresh' || this.standing.get().notice === 'long') this.#loggedInAt = Date.now();
      this.#schedule();
    });
    events.on('outage', () => this.#update({ isOffline: true }));
    events.on('offline', (copiedAt) => this.#update({ isOffline: true, copiedAt }));
    events.on('reached', () => this.#update({ isOffline: false, copiedAt: undefined }));
    this.#checker = setInterval(() => void this.check(), CHECK_EVERY_MS);
    this.#schedule();
  }

  stop(): void {
    this.#unsubscribe?.();
    clearInterval(this.#checker);
    this.#timers.forEach(clearTimeout);
  }

  /** A refusal ends the session, by way of the SDK. Not reaching the mucua says nothing about the login. */
  async check(): Promise<void> {
    const { session, choices } = this.connection;
    if (!session.current || this.#isChecking || choices.offline) return;
    this.#isChecking = true;
    try {
      await checkSession(this.connection);
    } catch (error) {
      if (isOutage(error)) this.#update({ isOffline: true });
    } finally {
      this.#isChecking = false;
    }
  }

  #schedule(): void {
    const { session } = this.connection;
    this.#timers.splice(0).forEach(clearTimeout);
    this.#update({ username: session.username, notice: undefined });
    if (!session.current || session.renewsItself) return;

    const at = (time: number, act: () => void): void => {
      this.#timers.push(setTimeout(act, Math.min(LONGEST_TIMER_MS, Math.max(0, time - Date.now()))));
    };
    at(this.#loggedInAt + LONG_SESSION_MS, () =>
      this.#update({ notice: this.standing.get().notice ?? 'long' }),
    );
    const { expiresAt } = session.current;
    if (expiresAt === undefined) return;
    at(expiresAt - WARNING_MS, () => this.#update({ notice: 'expiring' }));
    at(expiresAt, () => session.logOut('expiry'));
  }

  #update(changes: Partial<Standing>): void {
    const standing = this.standing.get();
    const isNews = Object.entries(changes).some(([key, value]) => standing[key as keyof Standing] !== value);
    if (isNews) this.standing.set({ ...standing, ...changes });
  }
}
