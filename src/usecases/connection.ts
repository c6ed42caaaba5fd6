import { EventEmitter } from 'node:events';
import { join, resolve } from 'node:path';
import { Failure } from '../domain/failure.js';
import type { Directory } from '../domain/network.js';
import { pastedToken } from '../domain/token.js';
import { MAX_SECRET_BYTES, readSmallFile, secretIn } from '../files/small-file.js';
import type { Scope } from '../sdk/scope.js';
import { Client, createClient } from '../sdk/client.js';
import type { ProxySettings, Trace } from '../sdk/http/options.js';
import type { Outage } from '../sdk/http/retry.js';
import { type Environment, type MucuaFolders, mucuaFolders } from '../store/folders.js';
import type { CacheFile } from '../store/json-file.js';
import { type Learned, learnedFile } from '../store/learned.js';
import type { Store } from '../store/store.js';
import { adapterFor } from './adapter.js';
import { changeRecorder, forgetPrivate } from './catalog/upkeep.js';
import type { Host, PracticeServer } from './host.js';
import { destination } from './places.js';
import { type LoginKeeper, Session, type SessionSources } from './session.js';
import type { Choices, Target } from './target.js';

const TRANSFER_WAIT_SECONDS = 600;

export interface ConnectionEvents {
  /** A call is waiting for the mucua to come back. */
  outage: [Outage];
  /** An answer came from the offline catalogue, copied at this ISO 8601 time. */
  copy: [copiedAt: string];
  /** A request was answered, with a status below 500. */
  reached: [];
}

/** All that a use case needs to work with one mucua. Opening it sends nothing. */
export interface Connection {
  client: Client;
  session: Session;
  target: Target;
  choices: Choices;
  host: Host;
  store: Store;
  /** This mucua's own folders. */
  folders: MucuaFolders;
  learned: CacheFile<Learned>;
  /** Kept for this run only, and shared by every scope. */
  memory: { directory?: Promise<Directory>; pageCap?: number };
  events: EventEmitter<ConnectionEvents>;
  close(): Promise<void>;
}

export interface ConnectionRequest {
  host: Host;
  store: Store;
  target: Target;
  choices: Choices;
  onTrace?: (trace: Trace) => void;
}

export async function connect(request: ConnectionRequest): Promise<Connection> {
  const { host, store, target, choices, onTrace } = request;
  const events = new EventEmitter<ConnectionEvents>();
  const { profile } = target;
  const { caFile } = profile;
  const folders = mucuaFolders(store.folders, profile.server);
  const learned = learnedFile(folders);
  const practice = target.isPractice
    ? await host.startPractice({ folder: practiceFolder(store) })
    : undefined;

  const session = new Session(
    () => client,
    practice ? practiceLogin(practice) : loginSources(request),
    () => forgetPrivate(folders),
  );
  const client: Client = createClient({
    server: practice?.url ?? profile.server,
    ca: caFile && (() => readAuthorities(caFile)),
    trust: profile.trust,
    insecure: profile.insecure,
    proxy: practice ? undefined : proxyFrom(host.env),
    timeoutSeconds: choices.timeoutSeconds,
    waitSeconds: choices.waitSeconds,
    signal: host.signal,
    credentials: session,
    mediaBase: learned.read()?.mediaBase,
    onMediaBase: (mediaBase) => learned.merge({ mediaBase }),
    onSaber: changeRecorder(folders, () => session.username ?? null),
    onTrace(trace) {
      if (Number(trace.outcome) < 500) events.emit('reached');
      onTrace?.(trace);
    },
    onOutage: (outage) => events.emit('outage', outage),
    adapter: adapterFor(profile, folders, (api) => destination({ ...connection, client: new Client(api) })),
  });

  async function close(): Promise<void> {
    await client.close();
    await practice?.close();
  }
  const connection: Connection = {
    client,
    session,
    target,
    choices,
    host,
    store,
    folders,
    learned,
    memory: {},
    events,
    close,
  };
  return connection;
}

/** The same connection with another signal, patience or identity. */
export function scoped(connection: Connection, scope: Scope): Connection {
  return { ...connection, client: connection.client.using(scope) };
}

/** For uploads, downloads and other long work: waits out long outages and refreshes the token. */
export function forTransfer(connection: Connection, scope: Scope = {}): Connection {
  const waitSeconds = connection.choices.waitSeconds ?? TRANSFER_WAIT_SECONDS;
  return scoped(connection, { waitSeconds, passive: false, ...scope });
}

/** Fails as `login_needed` before any work is done. Gives the username. */
export async function requireLogin({ session, client }: Connection): Promise<string> {
  if (!(await session.token(client.api.scope))) throw new Failure('login_needed', {});
  return session.username || ((await client.session.logged())?.username ?? '');
}

export function practiceFolder(store: Store): string {
  return join(store.folders.state, 'practice');
}

export function keeperOf({ credentials }: Store, name: string, server: string): LoginKeeper {
  return {
    read: () => credentials.read(name, server),
    write: (login) => (login ? credentials.write(name, server, login) : credentials.remove(name)),
  };
}

function practiceLogin({ account }: PracticeServer): SessionSources {
  return { account: { username: account.username, password: () => Promise.resolve(account.password) } };
}

function loginSources({ host, store, target }: ConnectionRequest): SessionSources {
  const { BBX_TOKEN, BBX_USERNAME: username, BBX_PASSWORD_FILE: passwordFile } = host.env;
  const token = BBX_TOKEN ? pastedToken(BBX_TOKEN) : undefined;
  if (BBX_TOKEN && !token) throw new Failure('bad_token', {});
  if (passwordFile && !username) throw new Failure('needs_flag', { flag: 'BBX_USERNAME' });
  if (username && passwordFile) {
    const password = async (): Promise<string> =>
      secretIn(await readSmallFile(resolve(host.cwd, passwordFile), MAX_SECRET_BYTES));
    return { token, account: { username, password } };
  }
  return token || !target.name ? { token } : { keeper: keeperOf(store, target.name, target.profile.server) };
}

function proxyFrom(env: Environment): ProxySettings {
  const variable = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  return { http: variable('http_proxy'), https: variable('https_proxy'), bypass: variable('no_proxy') };
}

/** PEM, or one certificate in DER, as browsers and Windows export it. */
export async function readAuthorities(path: string): Promise<string> {
  const bytes = await readSmallFile(path, MAX_SECRET_BYTES);
  const { X509Certificate } = await import('node:crypto');
  try {
    const first = new X509Certificate(bytes).toString();
    return bytes.includes('-----BEGIN CERTIFICATE-----') ? bytes.toString() : first;
  } catch {
    throw new Failure('bad_ca_file', { path });
  }
}
