import { Failure, isFailure } from '../domain/failure.js';
import { claimsOf } from '../domain/token.js';
import type { Client } from '../sdk/client.js';
import { type Credentials, fixedToken, type Scope } from '../sdk/scope.js';
import { ignoreDiskErrors } from '../store/json-file.js';
import type { Login } from '../store/store.js';

/** Where a login is saved for later runs. */
export interface LoginStore {
  read(): Login | undefined;
  write(login: Login | undefined): void;
}

export interface SessionSources {
  loginStore?: LoginStore;
  /** A token given for this run. If it is refused, bbx stops: it does not go on as a visitor. */
  token?: string;
  /** Lets bbx log in whenever it must. */
  account?: Account;
}

interface Account {
  username: string;
  password(): Promise<string>;
}

export type SessionChange = 'login' | 'refresh' | 'logout' | 'expiry';

const KEEP_ALIVE_CHECKS_PER_LIFETIME = 8;
const ASSUMED_LIFETIME_MS = 3_600_000;

/** Knows who is logged in, and renews the token. Only the mucua ends a session: our clock may be wrong. */
export class Session implements Credentials {
  #login: Login | undefined;
  #sources: SessionSources;
  #renewal: Promise<void> | undefined;
  #canRefresh = true;
  readonly #listeners = new Set<(change: SessionChange) => void>();

  constructor(
    private readonly client: () => Client,
    sources: SessionSources,
    /** Called when the login ends, by logout or because the mucua refused it. */
    private readonly onEnd: () => void = () => undefined,
  ) {
    this.#sources = sources;
    this.#login = sources.token ? loginFrom(sources.token, undefined, 0) : sources.loginStore?.read();
  }

  get current(): Login | undefined {
    return this.#login;
  }

  /** Known without a request, even before an automatic login. */
  get username(): string | undefined {
    return this.#login?.username ?? this.#sources.account?.username;
  }

  /** Whether it has an account, and so logs in again by itself. */
  get renewsItself(): boolean {
    return this.#sources.account !== undefined;
  }

  subscribe(listener: (change: SessionChange) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Saves the login from now on, beginning with the present one. */
  saveIn(loginStore: LoginStore): void {
    this.#sources = { ...this.#sources, loginStore };
    if (this.#login) loginStore.write(this.#login);
  }

  async logIn(username: string, password: string, scope: Scope = {}): Promise<void> {
    this.#acceptToken(await this.client().using(scope).session.login(username, password), username, 'login');
  }

  /** Takes a token obtained elsewhere, once the mucua has accepted it. */
  async logInWithToken(token: string, scope: Scope = {}): Promise<void> {
    const user = await this.#clientWith(token, scope).session.logged();
    this.#acceptToken(token, user?.username, 'login');
  }

  async refresh(scope: Scope = {}): Promise<void> {
    const login = this.#login;
    if (!login) throw new Failure('login_needed', {});
    const token = await this.#clientWith(login.token, scope).session.refresh();
    if (this.#login === login) this.#acceptToken(token, login.username, 'refresh');
  }

  logOut(change: 'logout' | 'expiry' = 'logout'): void {
    const { loginStore } = this.#sources;
    if (change === 'logout') this.#sources = { loginStore };
    // Another run may have saved a newer login, which has not expired.
    if (change === 'logout' || loginStore?.read()?.token === this.#login?.token) loginStore?.write(undefined);
    this.onEnd();
    this.#set(undefined, change);
  }

  /** Before a long upload: the mucua checks the token only once the whole body has arrived. */
  async freshen(scope: Scope = {}): Promise<void> {
    await this.#renew(0.02, scope);
  }

  /** Refreshes in the background until the returned function is called, for work longer than a token lasts. */
  keepAlive(): () => void {
    const interval = Math.max(250, lifetimeOf(this.#login) / KEEP_ALIVE_CHECKS_PER_LIFETIME);
    // A failure here shows on the next real call.
    const timer = setInterval(
      () => void this.#renew(0.5, {}).catch(() => undefined),
      Math.min(interval, 60_000),
    );
    timer.unref();
    return () => clearInterval(timer);
  }

  async token(scope: Scope): Promise<string | undefined> {
    if (!scope.passive || !this.#login) await this.#renew(0.5, scope);
    return this.#login?.token;
  }

  async replace(refused: string, scope: Scope): Promise<string | undefined> {
    const { loginStore, account, token } = this.#sources;
    const saved = loginStore?.read();
    if (this.#login?.token === refused && saved && saved.token !== refused) this.#set(saved, 'refresh');
    if (this.#login?.token === refused) {
      if (account) await this.#logInAs(account, scope);
      else if (token) {
        this.onEnd();
        throw new Failure('session_ended', {});
      } else this.logOut('expiry');
    }
    return this.#login?.token;
  }

  /** Logs in if it can and must, or refreshes a token that has used `share` of its life. */
  async #renew(share: number, scope: Scope): Promise<void> {
    const { account } = this.#sources;
    const login = this.#login;
    if (!login && account) {
      await this.#logInAs(account, scope);
    } else if (login && this.#canRefresh && hasUsedShareOfLife(login, share)) {
      await this.#renewOnce(scope, () => this.refresh(scope)).catch((error: unknown) => {
        // The token may still be good; if not, the call that needs it finds out.
        if (isFailure(error, 'not_offered', 'server_error', 'bad_reply')) this.#canRefresh = false;
        else if (!isFailure(error, 'session_ended')) throw error;
      });
    }
  }

  #logInAs(account: Account, scope: Scope): Promise<void> {
    return this.#renewOnce(scope, async () => this.logIn(account.username, await account.password(), scope));
  }

  /** Calls made together share one login or refresh. Cancelling the one that began it cancels no other. */
  async #renewOnce(scope: Scope, renew: () => Promise<void>): Promise<void> {
    if (!this.#renewal) return (this.#renewal = renew().finally(() => (this.#renewal = undefined)));
    try {
      await this.#renewal;
    } catch (error) {
      if (!isFailure(error, 'interrupted') || scope.signal?.aborted) throw error;
      await this.#renewOnce(scope, renew);
    }
  }

  #clientWith(token: string, scope: Scope): Client {
    return this.client().using({ ...scope, credentials: fixedToken(token) });
  }

  #acceptToken(token: string, username: string | undefined, change: SessionChange): void {
    const login = loginFrom(token, username, this.client().clockOffset ?? 0);
    const save = (): void => this.#sources.loginStore?.write(login);
    // The token that was saved before still works for a while, so a full disk need not end this run.
    if (change === 'refresh') ignoreDiskErrors(save);
    else save();
    this.#set(login, change);
  }

  #set(login: Login | undefined, change: SessionChange): void {
    this.#login = login;
    for (const listener of this.#listeners) listener(change);
  }
}

/** The token's `exp` is on the mucua's clock; `clockOffset` brings it to ours. */
function loginFrom(token: string, username: string | undefined, clockOffset: number): Login {
  const claims = claimsOf(token);
  return {
    username: username ?? claims.username ?? '',
    token,
    obtainedAt: Date.now(),
    expiresAt: claims.expiresAt === undefined ? undefined : claims.expiresAt - clockOffset,
  };
}

function lifetimeOf(login: Login | undefined): number {
  return login?.expiresAt === undefined ? ASSUMED_LIFETIME_MS : login.expiresAt - login.obtainedAt;
}

/** A login from the future means that our clock was reset, so its age is unknown. */
function hasUsedShareOfLife(login: Login, share: number): boolean {
  const age = Date.now() - login.obtainedAt;
  return age < 0 || age >= lifetimeOf(login) * share;
}
